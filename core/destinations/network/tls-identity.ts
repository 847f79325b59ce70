import { createHash } from 'node:crypto';
import { createSecureContext, rootCertificates, type SecureContext } from 'node:tls';
import { LRUCache } from 'lru-cache';
import type { Receiver } from '../../domain/endpoint/receiver';
import { blame } from './call-failure';
import { cleanedTls } from './pem';

/** Whom a connection trusts and who it claims to be. Two calls share a connection only if their `id` is the same. */
export interface TlsIdentity {
  id: string;
  context(): SecureContext;
}

/** A context is native memory that the garbage collector does not see, so only those in recent use are kept. */
const contexts = new LRUCache<string, SecureContext>({ max: 500 });

/** A private CA takes the place of the public ones, unless `alsoPublicCas` keeps them beside it. */
export function tlsIdentityOf(tls: Receiver['tls'], { alsoPublicCas = false } = {}): TlsIdentity {
  const { ca, cert, key } = cleanedTls(tls ?? {});
  const bothCas = alsoPublicCas && ca !== undefined;
  const parts = JSON.stringify([ca, cert, key, bothCas]);
  const id = ca || cert ? createHash('sha256').update(parts).digest('base64') : '';

  function context(): SecureContext {
    try {
      const made = contexts.get(id) ?? createSecureContext({ ca: bothCas ? [...rootCertificates, ca] : ca, cert, key });
      contexts.set(id, made);
      return made;
    } catch (error) {
      throw blame(error, 'tls', "The endpoint's TLS settings cannot be used");
    }
  }
  return { id, context };
}
