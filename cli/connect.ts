import path from 'node:path';
import { Hookline } from '../client';
import { ADMIN_KEY_FILE, readKeyFile } from '../runtime/key-file';
import { localUrl } from '../runtime/local-url';
import { type Environment, readAs, readSetting } from '../runtime/settings/read-setting';
import { asBaseUrl, asBearerKey, cleaned } from '../runtime/settings/setting-values';
import { CommandError } from './terminal/command-error';
import type { OutputOptions } from './terminal/output';

export interface ApiOptions extends OutputOptions {
  server?: string;
}

const THIS_MACHINE = /^(localhost|127(\.\d+){3}|\[::1\])$/;

function findKey(env: Environment, isLocal: boolean): string {
  const given = cleaned(env.HOOKLINE_API_KEY);
  if (given) return readAs('HOOKLINE_API_KEY', given, asBearerKey);
  const adminKey = readSetting(env, 'HOOKLINE_ADMIN_KEY');
  if (adminKey) return adminKey;
  // The key in a folder here belongs to a service here, and is not handed to another machine unasked.
  if (!isLocal) throw new CommandError('Set HOOKLINE_API_KEY to a key of that service.');
  const file = path.join(readSetting(env, 'HOOKLINE_DATA_DIR'), ADMIN_KEY_FILE);
  const kept = readKeyFile(file, asBearerKey);
  if (kept) return kept;
  throw new CommandError(`There is no key in ${file}: set HOOKLINE_API_KEY, or run this where \`hookline start\` ran.`);
}

/** A client for the service that is named, or else for the one that `hookline start` would run here. */
export function connect({ server }: ApiOptions, env: Environment = process.env): Hookline {
  const named = server ?? cleaned(env.HOOKLINE_URL);
  const url =
    named === null
      ? localUrl(readSetting(env, 'HOOKLINE_HOST'), readSetting(env, 'HOOKLINE_PORT'))
      : readAs('HOOKLINE_URL', named, asBaseUrl);
  const apiKey = findKey(env, named === null || THIS_MACHINE.test(new URL(url).hostname));
  return new Hookline({ url, apiKey, maxRetries: 3, numbersAsWritten: true });
}
