import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { resolveWires } from '../../client/verify-definition';
import { bodyOf, api, byId } from '../api/client';
import type { Endpoint } from '../api/resources';
import { Options, SelectField, TextField } from '../forms/fields';
import { Form } from '../forms/form';
import type { FormValues } from '../forms/form-values';
import { useCaller } from '../session/caller';
import { Copyable } from '../ui/copy';
import { DialogButton } from '../ui/dialog';
import { Card, Facts } from '../ui/page';
import { Loaded } from '../ui/states';
import { Time } from '../ui/time';
import { VerifyHelp } from './verify-help';
import { wireName } from './wire-words';

const OVERLAPS = { '24h': 'For 24 hours', '1h': 'For 1 hour', '7d': 'For 7 days', '0s': 'No longer: it has leaked' };

/** Whether an older secret can sign beside the newest. */
const hasOverlap = ({ wire }: Endpoint) => resolveWires(wire).some(({ separator }) => separator !== undefined);

/** What a receiver needs to check signatures: the shared secret, or for ed25519 the public key. */
export function Signing({ endpoint }: { endpoint: Endpoint }) {
  const { mayWrite } = useCaller();
  const [revealed, setRevealed] = useState(false);
  const shared = endpoint.signing === 'hmac';
  const actions = (
    <>
      {shared && (
        <button className="button small" onClick={() => setRevealed(!revealed)}>
          {revealed ? 'Hide' : 'Reveal'}
        </button>
      )}
      <DialogButton label="Rotate" title={shared ? 'Rotate the secret' : 'Rotate the key pair'} look="small">
        <RotateForm endpoint={endpoint} onRotated={() => setRevealed(true)} />
      </DialogButton>
    </>
  );
  return (
    <Card title="Signing" actions={mayWrite && actions}>
      <div className="stack">
        <Facts
          facts={{
            Scheme: wireName(endpoint.wire, endpoint.signing),
            Secret: shared && (revealed ? <Secret endpointId={endpoint.id} /> : <span className="muted">Hidden</span>),
            [shared ? 'Previous secret' : 'Previous key']: endpoint.previous_secret_expires_at &&
              hasOverlap(endpoint) && (
                <>
                  Also signs until <Time at={endpoint.previous_secret_expires_at} />
                </>
              ),
            'Public key': endpoint.public_key && <Copyable text={endpoint.public_key} name="public key" />,
          }}
        />
        <VerifyHelp endpoint={endpoint} />
      </div>
    </Card>
  );
}

function Secret({ endpointId }: { endpointId: string }) {
  const query = useQuery({
    queryKey: ['secret', endpointId],
    queryFn: () => bodyOf(api.GET('/v1/webhook-endpoints/{id}/secret', byId(endpointId))),
    gcTime: 0,
  });
  return <Loaded query={query}>{({ secret }) => <Copyable text={secret} name="secret" />}</Loaded>;
}

function RotateForm({ endpoint, onRotated }: { endpoint: Endpoint; onRotated: () => void }) {
  async function submit(values: FormValues) {
    const body = { overlap: values.optional('overlap') ?? '0s', secret: values.optional('secret') };
    await bodyOf(
      api.POST('/v1/webhook-endpoints/{id}/secret/rotate', { ...byId(endpoint.id), body, headers: values.once }),
    );
    onRotated();
  }
  const single = resolveWires(endpoint.wire).filter(({ separator }) => separator === undefined);
  return (
    <Form action="Rotate" submit={submit} doneMessage="Rotated">
      {single.map(({ signatureHeader }) => (
        <p key={signatureHeader}>
          {signatureHeader} holds one signature, so the old secret stops signing it at once. To miss no request, give
          the receiver the new secret first, and enter it here.
        </p>
      ))}
      {hasOverlap(endpoint) && (
        <>
          <p>Requests carry both signatures for a while, so that the receiver can change over and miss none.</p>
          <SelectField name="overlap" label="The old one goes on signing">
            <Options labels={OVERLAPS} />
          </SelectField>
        </>
      )}
      {endpoint.signing === 'hmac' && (
        <TextField name="secret" label="New secret" hint="Leave blank to have one made." />
      )}
    </Form>
  );
}
