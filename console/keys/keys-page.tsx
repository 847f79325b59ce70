import { bodyOf, api, byId } from '../api/client';
import type { ApiKey } from '../api/resources';
import { useList } from '../api/use-list';
import { ConfirmButton } from '../forms/confirm-button';
import { ListTable } from '../lists/table';
import { useFilters } from '../lists/use-filters';
import { useCaller } from '../session/caller';
import { TenantFilter, TenantLink } from '../tenants/tenant-choice';
import { Badge, Chips } from '../ui/badge';
import { DialogButton } from '../ui/dialog';
import { Card, Page } from '../ui/page';
import { Empty } from '../ui/states';
import { RelativeTime, useNow } from '../ui/time';
import { EditKeyForm, NewKeyForm, RotateKeyForm } from './key-forms';
import { ROLES } from './roles';

export function KeysPage() {
  const { isAdmin } = useCaller();
  const filters = useFilters('tenant_id');
  const list = useList(['keys', filters.values], (cursor) =>
    bodyOf(api.GET('/v1/api-keys', { params: { query: { ...filters.values, cursor } } })),
  );
  return (
    <Page
      title="API keys"
      subtitle="A key is shown once, when it is made or rotated. Only its hash is kept."
      actions={
        isAdmin && (
          <DialogButton label="Make a key" title="Make an API key" look="primary">
            <NewKeyForm tenantId={filters.values.tenant_id} />
          </DialogButton>
        )
      }
    >
      <div className="toolbar">
        <TenantFilter {...filters.bind('tenant_id')} />
      </div>
      <Card flush>
        <ListTable
          label="API keys"
          list={list}
          empty={<Empty title="No keys yet">Give each program that publishes a publisher key of its own.</Empty>}
          columns={[
            {
              header: 'Key',
              traits: ['wrap'],
              cell: (key) => (
                <>
                  <strong>{key.name || 'Unnamed'}</strong> <KeyStatus apiKey={key} />
                  <code className="second-line">{key.id}</code>
                  <span className="second-line stand-in">
                    {ROLES[key.role].label} · <KeyTenant apiKey={key} />
                  </span>
                  {ROLES[key.role].tenant !== 'never' && (
                    <span className="second-line">
                      Scopes: <Chips values={key.scopes} />
                    </span>
                  )}
                </>
              ),
            },
            { header: 'Role', traits: ['minor'], cell: (key) => ROLES[key.role].label },
            {
              header: 'Tenant',
              traits: ['wrap', 'minor'],
              cell: (key) => <KeyTenant apiKey={key} />,
            },
            isAdmin && {
              header: 'Actions',
              traits: ['end'],
              cell: (key) => !key.revoked_at && <KeyActions apiKey={key} />,
            },
          ]}
        />
      </Card>
    </Page>
  );
}

const KeyTenant = ({ apiKey }: { apiKey: ApiKey }) =>
  apiKey.tenant_id ? <TenantLink id={apiKey.tenant_id} /> : 'All tenants';

const hasExpired = ({ expires_at }: ApiKey, now: number) => expires_at !== null && Date.parse(expires_at) <= now;

function KeyStatus({ apiKey }: { apiKey: ApiKey }) {
  const { revoked_at, expires_at } = apiKey;
  const now = useNow();
  if (revoked_at) return <Badge tone="neutral">Revoked</Badge>;
  if (!expires_at) return <Badge tone="success">Active</Badge>;
  if (hasExpired(apiKey, now)) return <Badge tone="neutral">Expired</Badge>;
  return (
    <Badge tone="success">
      Expires <RelativeTime at={expires_at} />
    </Badge>
  );
}

function KeyActions({ apiKey }: { apiKey: ApiKey }) {
  const now = useNow();
  const name = apiKey.name || 'this key';
  return (
    <div className="actions">
      <DialogButton label="Edit" title={`Edit ${name}`} look="small">
        <EditKeyForm apiKey={apiKey} />
      </DialogButton>
      {!hasExpired(apiKey, now) && (
        <DialogButton label="Rotate" title={`Rotate ${name}?`} look="small">
          <RotateKeyForm apiKey={apiKey} />
        </DialogButton>
      )}
      <ConfirmButton
        small
        label="Revoke"
        question={`Revoke ${name}?`}
        action="Revoke key"
        run={() => bodyOf(api.DELETE('/v1/api-keys/{id}', byId(apiKey.id)))}
        doneMessage="Key revoked"
      >
        It stops working at once, and deliveries to the endpoints that it owns will fail. To replace a leaked key and
        keep its endpoints, rotate it instead.
      </ConfirmButton>
    </div>
  );
}
