import { useState } from 'react';
import type { Endpoint } from '../api/resources';
import { Checkbox, ListField, Options, ProseField, Section, SelectField, TextArea, TextField } from '../forms/fields';
import { editableJson } from '../forms/form-values';
import { PolicyField } from '../policies/policy-field';
import { useCaller } from '../session/caller';
import { TenantField } from '../tenants/tenant-choice';
import { headerLines } from '../ui/code';
import { Card } from '../ui/page';
import { spellDuration } from '../words/quantities';
import { EventTypeFields } from './event-type-fields';
import { TargetFields } from './target-fields';

interface Props {
  /** Absent for a new endpoint. */
  endpoint?: Endpoint;
}

/** A URL is all that most endpoints need, so the rest is folded away unless it is in use. */
export function EndpointFields({ endpoint, tenantId }: Props & { tenantId?: string }) {
  const { isAdmin } = useCaller();
  const hasMetadata = Object.keys(endpoint?.metadata ?? {}).length > 0;
  const [target, setTarget] = useState<string>(endpoint?.destination?.type ?? 'url');
  return (
    <>
      <Card>
        <div className="stack">
          <TargetFields endpoint={endpoint} target={target} onChoose={setTarget} />
          <ProseField name="description" label="Description" defaultValue={endpoint?.description ?? ''} />
          {isAdmin && !endpoint && <TenantField initial={tenantId} />}
          <EventTypeFields initial={endpoint?.event_types ?? null} />
        </div>
      </Card>
      <Section title="Tags" summary="Only events that have one of these tags" inUse={!!endpoint?.tags}>
        <ListField name="tags" label="Tags" placeholder="account:42" initial={endpoint?.tags ?? []} />
      </Section>
      <Section title="Filter" summary="Only events whose data matches" inUse={!!endpoint?.filter}>
        <TextArea
          name="filter"
          label="Filter, as JSON"
          rows={4}
          placeholder={'{ "amount": { "$gte": 100 }, "customer.region": { "$in": ["eu"] } }'}
          defaultValue={editableJson(endpoint?.filter)}
          hint="Equality, $ne, $in, $nin, $gt, $gte, $lt, $lte, $exists, $and and $or, on dotted paths."
        />
      </Section>
      <FlowControl endpoint={endpoint} isPolling={target === 'poll'} />
      <Headers endpoint={endpoint} />
      {target === 'url' && <OAuth2 endpoint={endpoint} />}
      <Tls endpoint={endpoint} />
      <Section title="Signing" summary="A shared secret, or a key pair" inUse={endpoint?.signing === 'ed25519'}>
        <SelectField
          name="signing"
          label="Method"
          defaultValue={endpoint?.signing}
          hint={endpoint && 'Changing it makes a new key, which the receiver needs before it can verify again.'}
        >
          <Options labels={{ hmac: 'HMAC-SHA256, with a shared secret', ed25519: 'ed25519, with a public key' }} />
        </SelectField>
        {!endpoint && (
          <TextField name="secret" label="Secret" placeholder="whsec_…" hint="Leave blank to have one made." />
        )}
      </Section>
      <Section title="Metadata" summary="Your own notes; never sent" inUse={hasMetadata}>
        <TextArea
          name="metadata"
          label="Metadata, as JSON"
          defaultValue={hasMetadata ? editableJson(endpoint?.metadata) : ''}
        />
      </Section>
      {isAdmin && (
        <Section title="Policy and personal data" summary="Set by admins only">
          <PolicyField
            name="policy"
            label="Policy"
            initial={endpoint?.policy}
            none={endpoint ? undefined : 'The tenant’s default'}
          />
          <Checkbox
            name="pii_enabled"
            label="Send it events that hold personal data"
            defaultChecked={endpoint?.pii_enabled}
          />
        </Section>
      )}
    </>
  );
}

function FlowControl({ endpoint, isPolling }: Props & { isPolling: boolean }) {
  const per = endpoint?.rate_limit?.per ?? '1s';
  const periods = Object.fromEntries(['1s', '1m', '1h', per].map((period) => [period, spellDuration(period)]));
  return (
    <Section
      title="Limits and order"
      summary="For a receiver that can take only so much"
      inUse={!!endpoint?.rate_limit || endpoint?.ordered}
    >
      <div className="field-row">
        <TextField
          name="max_in_flight"
          label={isPolling ? 'Most unacknowledged at once' : 'Most calls open at once'}
          type="number"
          min={1}
          placeholder={isPolling ? '512' : '64'}
          defaultValue={endpoint?.max_in_flight}
        />
        <TextField
          name="rate_limit.count"
          label={isPolling ? 'Most messages in a period' : 'Most calls in a period'}
          type="number"
          min={1}
          placeholder="No limit"
          defaultValue={endpoint?.rate_limit?.count}
        />
        <SelectField name="rate_limit.per" label="Period" defaultValue={per}>
          <Options labels={periods} />
        </SelectField>
      </div>
      <Checkbox
        name="ordered"
        label="Deliver in order"
        hint="An event waits until the one before it, with the same ordering key, has ended. One that is being retried holds up the rest of its key."
        defaultChecked={endpoint?.ordered}
      />
    </Section>
  );
}

function Headers({ endpoint }: Props) {
  const headers = headerLines(endpoint?.headers ?? {});
  return (
    <Section title="Headers" summary="Sent with every request" inUse={headers !== ''}>
      <TextArea
        name="headers"
        label="Headers, one a line"
        placeholder="X-Api-Key: …"
        defaultValue={headers}
        hint="Values are never shown again. Leave *** in place to keep one."
      />
    </Section>
  );
}

function OAuth2({ endpoint }: Props) {
  const oauth2 = endpoint?.oauth2;
  return (
    <Section title="OAuth2" summary="A bearer token, by client credentials" inUse={!!oauth2}>
      <TextField
        name="oauth2.token_url"
        label="Token URL"
        inputMode="url"
        defaultValue={oauth2?.token_url}
        hint={oauth2 && 'Empty all these fields to stop using OAuth2.'}
      />
      <div className="field-row">
        <TextField name="oauth2.client_id" label="Client id" defaultValue={oauth2?.client_id} />
        <TextField
          name="oauth2.client_secret"
          label="Client secret"
          type="password"
          autoComplete="new-password"
          placeholder={oauth2 ? 'Unchanged' : ''}
        />
        <TextField name="oauth2.scope" label="Scope" placeholder="Optional" defaultValue={oauth2?.scope ?? ''} />
      </div>
      <TextArea
        name="oauth2.extra_params"
        label="Further form fields, one a line"
        rows={2}
        placeholder="audience=https://api.example.com"
        defaultValue={Object.entries(oauth2?.extra_params ?? {})
          .map((pair) => pair.join('='))
          .join('\n')}
        hint="For a token server that wants more, such as audience or resource."
      />
    </Section>
  );
}

function Tls({ endpoint }: Props) {
  const tls = endpoint?.tls;
  const placeholder = '-----BEGIN CERTIFICATE-----';
  return (
    <Section title="TLS" summary="A private CA, or a client certificate" inUse={!!tls}>
      <TextArea
        name="tls.ca"
        label="CA certificate"
        placeholder={placeholder}
        defaultValue={tls?.ca ?? ''}
        hint="For a receiver whose certificate no public authority signed."
      />
      <TextArea name="tls.cert" label="Client certificate" placeholder={placeholder} defaultValue={tls?.cert ?? ''} />
      <TextArea
        name="tls.key"
        label="Client key"
        placeholder={tls?.has_key ? 'Unchanged' : '-----BEGIN PRIVATE KEY-----'}
        hint="It is stored encrypted, and never shown again."
      />
    </Section>
  );
}
