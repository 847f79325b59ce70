// Checks and tidies the certificates and keys that people paste.
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import type { Receiver } from '../../domain/endpoint/receiver';
import { causeOf } from './call-failure';

type TlsSettings = NonNullable<Receiver['tls']>;

interface TlsRefusal {
  field: 'ca' | 'cert' | 'key';
  message: string;
}

/** Null if these PEM texts can be used, else the field at fault and why. */
export function tlsRefusal(tls: Receiver['tls']): TlsRefusal | null {
  const { ca, cert, key } = cleanedTls(tls ?? {});
  if (tls?.ca && !areCertificates(ca)) return certificateRefusal('ca');
  if (tls?.cert && !areCertificates(cert)) return certificateRefusal('cert');
  if (!tls?.key) return cert ? { field: 'key', message: 'A client certificate needs its private key' } : null;
  if (!cert) return { field: 'cert', message: 'A private key needs its client certificate' };
  if (tls.key.includes('ENCRYPTED')) {
    return { field: 'key', message: 'The private key has a passphrase: remove it with `openssl pkey`' };
  }

  try {
    if (!new X509Certificate(cert).checkPrivateKey(createPrivateKey(key ?? ''))) {
      return { field: 'key', message: 'The private key does not belong to the client certificate' };
    }
  } catch {
    return { field: 'key', message: 'Expected a whole private key in PEM form, from -----BEGIN PRIVATE KEY-----' };
  }
  try {
    createSecureContext({ cert, key });
    return null;
  } catch (error) {
    return { field: 'cert', message: `The client certificate cannot be used: ${causeOf(error)}` };
  }
}

function certificateRefusal(field: 'ca' | 'cert'): TlsRefusal {
  return { field, message: 'Expected whole certificates in PEM form, each from -----BEGIN CERTIFICATE-----' };
}

function areCertificates(pem: string | undefined): boolean {
  try {
    return pem !== undefined && pem.split(/(?=-----BEGIN)/).every((block) => new X509Certificate(block));
  } catch {
    return false;
  }
}

/** The form to store and show: a file with a certificate and its key may be pasted anywhere, and only `key` keeps the key. */
export function cleanedTls({ ca, cert, key }: TlsSettings): Record<keyof TlsSettings, string | undefined> {
  return { ca: pemBlocks(ca, 'CERTIFICATE'), cert: pemBlocks(cert, 'CERTIFICATE'), key: pemBlocks(key, 'PRIVATE KEY') };
}

/** Lays out afresh the blocks of one kind, whatever a paste made of their line breaks: CRLF, `\n` as text, or spaces. */
function pemBlocks(text: string | undefined, kind: string): string | undefined {
  const blocks = [...(text ?? '').matchAll(/-----BEGIN ([A-Z ]{1,40})-----([^-]*)/g)]
    .filter(([, label]) => label?.endsWith(kind))
    .map(([, label, body = '']) => {
      const lines = body.replace(/\\[rn]|\s/g, '').replace(/.{1,64}/g, '$&\n');
      return `-----BEGIN ${label}-----\n${lines}-----END ${label}-----\n`;
    });
  return blocks.join('') || undefined;
}
