import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import { tenantsQuery } from '../api/queries';
import { Options, SelectField, TextField } from '../forms/fields';
import { SelectFilter, TextFilter, type Bound } from '../lists/filters';
import { useCaller } from '../session/caller';
import { tenantPath } from '../shell/paths';

/** Each tenant's name by its id; null while unknown, or when there are too many to choose from a list. */
function useTenantLabels() {
  const tenants = useQuery({ ...tenantsQuery, enabled: useCaller().isStaff }).data;
  if (!tenants || tenants.next_cursor) return null;
  const labels = tenants.data.map((tenant) => [tenant.id, tenant.name || tenant.id] as const);
  return Object.fromEntries(labels.toSorted((a, b) => a[1].localeCompare(b[1])));
}

/** Narrows an operator's view to one tenant. Others see only their own, and get no control. */
export function TenantFilter(bound: Bound) {
  const labels = useTenantLabels();
  if (!useCaller().isStaff) return null;
  return labels ? (
    <SelectFilter label="Tenant" any="All tenants" labels={labels} {...bound} />
  ) : (
    <TextFilter label="Tenant id" {...bound} />
  );
}

/** Chooses a tenant. With `none`, it also offers a blank choice under that label. */
export function TenantField({ none, initial = none ? '' : 'default' }: { initial?: string; none?: string }) {
  const labels = useTenantLabels();
  // A list that lacks the tenant would quietly choose its first one.
  return labels && (initial === '' || Object.hasOwn(labels, initial)) ? (
    <SelectField name="tenant_id" label="Tenant" defaultValue={initial}>
      {none && <option value="">{none}</option>}
      <Options labels={labels} />
    </SelectField>
  ) : (
    <TextField name="tenant_id" label="Tenant id" defaultValue={initial} placeholder={none} required={!none} />
  );
}

export function TenantLink({ id }: { id: string }) {
  const labels = useTenantLabels();
  return (
    <Link href={tenantPath(id)} className="quiet">
      {labels && Object.hasOwn(labels, id) ? labels[id] : id}
    </Link>
  );
}
