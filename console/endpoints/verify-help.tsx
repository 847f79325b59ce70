import { placeholdersIn, type ResolvedWire, resolveWires } from '../../client/verify-definition';
import type { Endpoint } from '../api/resources';
import { Code } from '../ui/code';
import { isPolling } from '../words/polling';

const MEANINGS: Record<string, string> = {
  body: 'the body, byte for byte as it arrived',
  id: 'the event’s id',
  delivery_id: 'the delivery’s id',
  type: 'the event’s type',
  timestamp: 'the time of sending, in Unix seconds',
  timestamp_ms: 'the time of sending, in Unix milliseconds',
  timestamp_iso: 'the time of sending, in ISO 8601',
  attempt: 'the attempt’s number, from 1',
  retry_count: 'the retry’s number, and empty on the first attempt',
  retry_reason: 'why it is sent again, and empty on the first attempt',
  url: 'this endpoint’s URL, without a user or password',
};

const LIBRARIES: Partial<Record<ResolvedWire['name'], string>> = {
  standard: 'Any Standard Webhooks library',
  svix: 'Any Svix library',
  github: 'Any verifier of GitHub’s webhooks',
  stripe: 'Any verifier of Stripe’s webhooks',
  shopify: 'Any verifier of Shopify’s webhooks',
};

/** The steps by which a receiver checks a request, written out from the definition of the endpoint's wire. */
export function VerifyHelp({ endpoint }: { endpoint: Pick<Endpoint, 'wire' | 'signing'> & Partial<Endpoint> }) {
  const noun = endpoint.destination ? 'message' : 'request';
  // A poll signs a message as it hands it out, but a broker keeps the message with the signature that it came with.
  const isQueued = !!endpoint.destination && !isPolling({ destination: endpoint.destination });
  const limit = isQueued ? 'further back than one may wait in your queue' : 'more than five minutes from now';
  const wires = resolveWires(endpoint.wire);
  return (
    <details className="help">
      <summary>How to verify a {noun}</summary>
      <div className="stack">
        {wires.length > 1 && (
          <p>
            Each {noun} is signed in {wires.length} ways. Checking one of them is enough.
          </p>
        )}
        {wires.map((wire) => (
          <Steps
            key={wire.signatureHeader}
            wire={wire}
            hasKeyPair={endpoint.signing === 'ed25519'}
            noun={noun}
            limit={limit}
          />
        ))}
      </div>
    </details>
  );
}

function Steps({
  wire,
  hasKeyPair,
  noun,
  limit,
}: {
  wire: ResolvedWire;
  hasKeyPair: boolean;
  noun: string;
  limit: string;
}) {
  const ed25519 = hasKeyPair ? wire.ed25519_signature : undefined;
  const library = !ed25519 && LIBRARIES[wire.name];
  const headers = Object.entries(wire.headers).map(([name, template]) => `${name}: ${template}`);
  const meanings = [...new Set(placeholdersIn(wire.signed))].map((name) => `{${name}} is ${MEANINGS[name]}`);
  return (
    <>
      <Code label="Headers" text={headers.join('\n')} />
      <ol>
        <li>
          Build the text <code>{JSON.stringify(wire.signed)}</code>, where {meanings.join('; ')}.
        </li>
        <li>
          A signature is written <code>{ed25519 ?? wire.signature ?? '{digest}'}</code>, with the digest in{' '}
          {wire.encoding}.{' '}
          {wire.separator !== undefined && (
            <>
              After a rotation there are several, separated by <code>{JSON.stringify(wire.separator)}</code>, and any
              one may match.
            </>
          )}
        </li>
        <li>
          {ed25519
            ? 'Verify the digest as an ed25519 signature of that text. The public key is the base64 after whpk_.'
            : `Compute the ${wire.algorithm.toUpperCase()} of that text, and compare it with the digest in constant time. ` +
              (wire.key === 'text'
                ? 'The key is the whole secret, as text.'
                : 'The key is the secret, after any whsec_, decoded from base64.')}
        </li>
        <li>
          {wire.signedTime
            ? `Refuse a ${noun} whose time is ${limit}.`
            : `No time is signed, so a copy of an old ${noun} still verifies: skip events that you have handled.`}
        </li>
      </ol>
      {library && <p>{library} can check the signature for you.</p>}
    </>
  );
}
