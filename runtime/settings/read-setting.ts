import { SETTING_TABLE } from './setting-table';
import { cleaned } from './setting-values';
import { StartupError } from '../startup-error';

export type Environment = Record<string, string | undefined>;

type Table = typeof SETTING_TABLE;
type Value<Name extends keyof Table> =
  ReturnType<Table[Name]['read']> | (Table[Name] extends { fallback: string } ? never : null);

/** Runs one of the readers of setting-values.ts, and names `source` in its refusal. */
export function readAs<Result>(source: string, text: string, read: (text: string) => Result): Result {
  try {
    return read(text);
  } catch (error) {
    throw new StartupError(`${source} ${(error as Error).message}.`);
  }
}

/** One setting's value, its default, or null. */
export function readSetting<Name extends keyof Table>(env: Environment, name: Name): Value<Name> {
  const setting: { read: (text: string) => unknown; fallback?: string } = SETTING_TABLE[name];
  const text = cleaned(env[name]) ?? setting.fallback;
  return (text === undefined ? null : readAs(name, text, setting.read)) as Value<Name>;
}
