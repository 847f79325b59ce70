export type Dialect = 'sqlite' | 'postgres';

type Value = string | number | null;

/** A piece of SQL whose values stay apart from its text. */
export class Sql {
  constructor(readonly render: (dialect: Dialect, params: unknown[]) => string) {}
}

function bind(value: unknown, dialect: Dialect, params: unknown[]): string {
  params.push(value);
  return dialect === 'sqlite' ? '?' : `$${params.length}`;
}

export function sql(strings: TemplateStringsArray, ...values: (Value | Sql)[]): Sql {
  return new Sql((dialect, params) =>
    strings.reduce((text, string, at) => {
      const value = values[at - 1];
      return text + (value instanceof Sql ? value.render(dialect, params) : bind(value, dialect, params)) + string;
    }),
  );
}

/** For text that the program itself wrote, such as a column's name. */
export const raw = (text: string) => new Sql(() => text);

export const byDialect = (choices: Record<Dialect, string>) => new Sql((dialect) => choices[dialect]);

/** The same, for pieces that have values. */
export const perDialect = (choices: Record<Dialect, Sql>) =>
  new Sql((dialect, params) => choices[dialect].render(dialect, params));

/** The rows of all these queries, each of which may have its own order and limit. */
export const unionAll = (queries: Sql[]) =>
  queries.map((query) => sql`select * from (${query}) part`).reduce((all, next) => sql`${all} union all ${next}`);

/** Follows a column, as `in (…)` would. The statement's text is the same for any number of values. */
export function isOneOf(values: readonly Value[]): Sql {
  return new Sql((dialect, params) =>
    dialect === 'sqlite'
      ? `in (select value from json_each(${bind(JSON.stringify(values), dialect, params)}))`
      : `= any(${bind(values, dialect, params)})`,
  );
}

export type Condition = Sql | false | null | undefined;

function join(conditions: Condition[], operator: string, whenEmpty: string): Sql {
  const present = conditions.filter((condition) => condition instanceof Sql);
  return new Sql(
    (dialect, params) => `(${present.map((it) => it.render(dialect, params)).join(operator) || whenEmpty})`,
  );
}

export const allOf = (...conditions: Condition[]) => join(conditions, ' and ', '1 = 1');
export const anyOf = (...conditions: Condition[]) => join(conditions, ' or ', '1 = 0');

/** `column = value`, or no condition when there is no value. */
export function equals(column: string, value: Value | undefined): Condition {
  return value !== undefined && value !== null && sql`${raw(column)} = ${value}`;
}

/** SQLite needs no row locks: its one writer has the whole file. */
export const FOR_UPDATE = byDialect({ sqlite: '', postgres: 'for update' });

export function compile(query: Sql, dialect: Dialect) {
  const params: unknown[] = [];
  return { text: query.render(dialect, params), params };
}
