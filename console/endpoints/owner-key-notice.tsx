import { useQuery } from '@tanstack/react-query';
import { bodyOf, api, byId } from '../api/client';
import { everyRow } from '../api/queries';
import type { ApiKey, Endpoint } from '../api/resources';
import { ActionButton } from '../forms/action-button';
import { SelectField } from '../forms/fields';
import { Form } from '../forms/form';
import { useCaller } from '../session/caller';
import { DialogButton } from '../ui/dialog';
import { Notice } from '../ui/notice';
import { Loaded } from '../ui/states';
import { ownerKeyTroubleOf } from '../words/trouble';

const moveTo = ({ id }: Endpoint, owner_key_id: string | null) =>
  bodyOf(api.PATCH('/v1/webhook-endpoints/{id}', { ...byId(id), body: { owner_key_id } }));

/** Shown while the key that owns the endpoint is revoked or expired, with the way to give it another. */
export function OwnerKeyNotice({ endpoint }: { endpoint: Endpoint }) {
  const { isAdmin, mayWrite, portal, key_id } = useCaller();
  const trouble = ownerKeyTroubleOf(endpoint);
  if (!trouble) return null;

  const action = isAdmin ? (
    <DialogButton label="Choose another owner" title="Choose another owner key" look="primary">
      <OwnerForm endpoint={endpoint} />
    </DialogButton>
  ) : (
    mayWrite &&
    !portal && (
      <ActionButton look="primary" run={() => moveTo(endpoint, key_id)} doneMessage="Your key now owns the endpoint">
        Move it to my key
      </ActionButton>
    )
  );
  return (
    <Notice tone="danger" title="Its deliveries fail, with no call" actions={action}>
      <p>
        {trouble} {action ? 'Give it another owner' : 'Ask an admin of the sender to give it another owner'}, then
        recover what it missed.
      </p>
    </Notice>
  );
}

const canOwn = ({ role, revoked_at, expires_at }: ApiKey) =>
  role === 'tenant' && !revoked_at && (!expires_at || Date.parse(expires_at) > Date.now());

function OwnerForm({ endpoint }: { endpoint: Endpoint }) {
  const { tenant_id } = endpoint;
  const keys = useQuery({
    queryKey: ['tenant-keys', tenant_id],
    queryFn: () => everyRow((page) => bodyOf(api.GET('/v1/api-keys', { params: { query: { ...page, tenant_id } } }))),
  });
  return (
    <Loaded query={keys}>
      {(all) => (
        <Form
          action="Save"
          submit={(values) => moveTo(endpoint, values.optional('owner_key_id') ?? null)}
          doneMessage="Saved"
        >
          <SelectField
            name="owner_key_id"
            label="Owner key"
            hint="The endpoint gets only events within its owner’s scopes."
          >
            {all.filter(canOwn).map(({ id, name, scopes }) => (
              <option key={id} value={id}>
                {name || id} ({scopes.join(', ')})
              </option>
            ))}
            <option value="">No owner, and no limit by scopes</option>
          </SelectField>
        </Form>
      )}
    </Loaded>
  );
}
