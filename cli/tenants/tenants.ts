import type { Row } from '../../client';
import { type ApiOptions, connect } from '../connect';
import { CommandError, EXIT } from '../terminal/command-error';
import { type ListOptions, printList } from '../terminal/listing';
import { print, printFields, shortTime, show } from '../terminal/output';

type Tenant = Row<'/v1/tenants'>;

interface Fields extends ApiOptions {
  name?: string;
  technicalContact?: string[];
  adminContact?: string[];
  endpointQuota?: number;
  defaultPolicy?: string;
}

function bodyOf({ name, technicalContact, adminContact, endpointQuota, defaultPolicy }: Fields) {
  const contacts = technicalContact || adminContact ? { technical: technicalContact, admins: adminContact } : undefined;
  return { name, contacts, endpoint_quota: endpointQuota, default_policy: defaultPolicy };
}

function showTenant(options: ApiOptions, tenant: Tenant): void {
  show(options, tenant, () =>
    printFields({
      Tenant: tenant.id,
      Uid: tenant.uid,
      Name: tenant.name,
      'Technical contacts': tenant.contacts.technical.join(', '),
      'Admin contacts': tenant.contacts.admins.join(', '),
      'Endpoint quota': tenant.endpoint_quota,
      'Default policy': tenant.default_policy,
      Created: shortTime(tenant.created_at),
    }),
  );
}

export async function list(options: ApiOptions & ListOptions): Promise<void> {
  await printList(options, 'tenants', (limit) => connect(options).tenants.list({ limit }), {
    TENANT: (tenant) => tenant.id,
    CREATED: (tenant) => shortTime(tenant.created_at),
    QUOTA: (tenant) => tenant.endpoint_quota,
    POLICY: (tenant) => tenant.default_policy,
    NAME: (tenant) => tenant.name,
  });
}

export async function create(id: string | undefined, options: Fields): Promise<void> {
  showTenant(options, await connect(options).tenants.create({ id, ...bodyOf(options) }));
}

export async function showOne(id: string, options: ApiOptions): Promise<void> {
  showTenant(options, await connect(options).tenants.get(id));
}

export async function update(id: string, options: Fields): Promise<void> {
  const changes = bodyOf(options);
  if (Object.values(changes).every((value) => value === undefined)) {
    throw new CommandError('Say what to change, such as with --name.', EXIT.usage);
  }
  showTenant(options, await connect(options).tenants.update(id, changes));
}

export async function portalLink(
  id: string,
  options: ApiOptions & { actor?: string; expiresIn?: string; readOnly?: boolean },
): Promise<void> {
  const { actor, expiresIn, readOnly } = options;
  const link = await connect(options).tenants.createPortalLink(id, {
    actor,
    expires_in: expiresIn,
    read_only: readOnly,
  });
  show(options, link, () => print(link.url));
}

export async function remove(id: string, options: ApiOptions & { yes?: boolean }): Promise<void> {
  if (!options.yes) {
    throw new CommandError(`This erases all that ${id} has, and cannot be undone. Add --yes to go on.`, EXIT.usage);
  }
  await connect(options).tenants.delete(id);
  show(options, { id, deleted: true }, () => print(`${id} is deleted.`));
}
