// TLS to a Temporal cluster, from the variables that Temporal's own SDKs read.
import { readFileSync } from 'node:fs';
import type { TLSConfig } from '@temporalio/client';
import { type Environment, readSetting } from './read-setting';
import { StartupError } from '../startup-error';

function readPem(env: Environment, part: 'SERVER_CA_CERT' | 'CLIENT_CERT' | 'CLIENT_KEY'): Buffer | undefined {
  const [pathName, dataName] = [`TEMPORAL_TLS_${part}_PATH`, `TEMPORAL_TLS_${part}_DATA`] as const;
  const [file, data] = [readSetting(env, pathName), readSetting(env, dataName)];
  if (file && data) throw new StartupError(`${pathName} and ${dataName} are both set: keep one.`);
  let text;
  try {
    // Where a variable cannot hold a line break, people write \n.
    text = file ? readFileSync(file, 'utf8') : data?.replaceAll('\\n', '\n');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new StartupError(`${pathName} must name a file that can be read (${code}: ${JSON.stringify(file)}).`);
  }
  if (text === undefined) return undefined;
  if (text.includes('-----BEGIN ')) return Buffer.from(`${text.trim()}\n`);
  throw new StartupError(`${file ? pathName : dataName} must give PEM text, which starts with -----BEGIN.`);
}

/** The `tls` option of `Connection.connect` and `NativeConnection.connect`. */
export function readTemporalTls(env: Environment): TLSConfig | boolean {
  const isAskedFor = readSetting(env, 'TEMPORAL_TLS');
  if (isAskedFor === false) return false;
  const serverNameOverride = readSetting(env, 'TEMPORAL_TLS_SERVER_NAME') ?? undefined;
  const serverRootCACertificate = readPem(env, 'SERVER_CA_CERT');
  const [crt, key] = [readPem(env, 'CLIENT_CERT'), readPem(env, 'CLIENT_KEY')];
  if (!crt !== !key) {
    const missing = `TEMPORAL_TLS_CLIENT_${crt ? 'KEY' : 'CERT'}`;
    throw new StartupError(`${missing}_PATH or ${missing}_DATA must be set: a client certificate goes with its key.`);
  }
  if (serverNameOverride || serverRootCACertificate || crt) {
    return { serverNameOverride, serverRootCACertificate, clientCertPair: crt && key && { crt, key } };
  }
  return isAskedFor ?? readSetting(env, 'TEMPORAL_API_KEY') !== null;
}
