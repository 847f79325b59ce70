// What the log of attempts keeps of a request that a script made. Its URL and headers may hold credentials, so they are
// encrypted with a key in the endpoint's encrypted receiver. They can then be read after a change of the store's key,
// and by nobody once the endpoint is deleted.
import { randomBytes } from 'node:crypto';
import type { Receiver } from '../../domain/endpoint/receiver';
import type { LoggedScript, ScriptedRequest } from '../../domain/transform/transform';
import { cipherOfKey } from '../../store/cipher';

type Sealed = Pick<ScriptedRequest, 'url' | 'headers'>;

const OWNER = 'an attempt';

export const newLogKey = () => randomBytes(32).toString('base64');

const cipherOf = (logKey: string) => cipherOfKey(Buffer.from(logKey, 'base64'));

export function loggedScript({ logKey }: Receiver, { method, url, headers }: ScriptedRequest): LoggedScript {
  const hasNone = url === null && Object.keys(headers).length === 0;
  return { method, sealed: hasNone ? null : cipherOf(logKey!).seal(JSON.stringify({ url, headers }), OWNER) };
}

export function unsealed({ logKey }: Receiver, { sealed }: LoggedScript): Sealed {
  return sealed && logKey ? JSON.parse(cipherOf(logKey).open(sealed, OWNER)) : { url: null, headers: {} };
}
