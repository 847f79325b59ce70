// Asks each database how it would run the statements that a function makes, without running them.
const { compile, Sql } = require('../../dist/core/store/sql');

const literal = (value) => `'${Array.isArray(value) ? `{${value.map((it) => JSON.stringify(it))}}` : value}'`;

async function sqlitePlans(tx, query) {
  const steps = await tx.all(new Sql((...args) => `explain query plan ${query.render(...args)}`));
  const indexes = steps.flatMap(({ detail }) => {
    if (/TEMP B-TREE FOR .*ORDER BY/.test(detail)) return 'sort';
    const index = /USING (?:COVERING )?INDEX (\w+)/.exec(detail)?.[1];
    if (index) return index.replace(/^sqlite_autoindex_(\w+)_1$/, '$1_pkey');
    return /^SCAN (?!json_each|CONSTANT|line|found)|AUTOMATIC/.test(detail) ? 'scan' : [];
  });
  return [indexes];
}

function indexesIn(node) {
  const own = node['Index Name'] ?? { 'Seq Scan': 'scan', Sort: 'sort' }[node['Node Type']] ?? [];
  return [own, ...(node.Plans ?? []).flatMap(indexesIn)].flat();
}

/** A prepared statement is planned for its values at first, and later perhaps once for all values. */
async function postgresPlans(tx, query) {
  const { text, params } = compile(query, 'postgres');
  const run = (statement) => tx.all(new Sql(() => statement));
  const plans = [];
  await run(`prepare probe as ${text}`);
  for (const mode of ['custom', 'generic']) {
    await run(`set local plan_cache_mode = force_${mode}_plan`);
    const [row] = await run(
      `explain (format json) execute probe ${params.length > 0 ? `(${params.map(literal)})` : ''}`,
    );
    plans.push(indexesIn(row['QUERY PLAN'][0].Plan));
  }
  await run('deallocate probe');
  return plans;
}

/** The names of the indexes that `use` walks, in order of name, with `sort` and `scan` for work that no index does. */
async function indexesUsedBy(db, use) {
  const queries = [];
  const all = async (query) => (
    queries.push(query),
    /count\(|min\(wake/.test(compile(query, 'sqlite').text) ? [{}] : []
  );
  const recorder = { all, run: all, wake() {}, transaction: (work) => work(recorder) };
  await use(recorder);
  // For an empty list of values PostgreSQL reads nothing, whichever index it names.
  const real = queries.filter((query) => !compile(query, 'sqlite').params.includes('[]'));
  return db.snapshot(async (tx) => {
    const used = [];
    for (const query of real) used.push(await (db.dialect === 'sqlite' ? sqlitePlans : postgresPlans)(tx, query));
    return [...new Set(used.flat(2))].toSorted();
  });
}

module.exports = { indexesUsedBy };
