import type { AuditEntry } from '../api/resources';

/** "Owner key id" for `owner_key_id`. */
function inWords(name: string): string {
  const words = name.replace(/[._]/g, ' ').replace(/\b(api|url|tls|pii)\b/g, (word) => word.toUpperCase());
  return words[0]!.toUpperCase() + words.slice(1);
}

/** "Endpoint secret rotated" for `endpoint.secret_rotated`. */
export const actionWords = (action: AuditEntry['action']) =>
  action === 'portal_link.revoked_all' ? 'All portal links revoked' : inWords(action);

export function actorWords({ type, id, name }: AuditEntry['actor']): string {
  switch (type) {
    case 'admin_key':
      return 'the admin key';
    case 'api_key':
      return name ? `the key “${name}”` : `the key ${id}`;
    case 'portal_link':
      return name ? `${name}, in the portal` : 'someone in the portal';
    case 'user':
      return name ?? 'someone who signed in';
    case 'signal':
      return 'a signal in Temporal';
    case 'rule':
      return 'a disabling rule';
    case 'system':
      return 'the service';
    case 'operator':
      return 'the sender';
  }
}

/** The names of policies are the operator's own. */
const STAFF_FIELDS = ['policy', 'default_policy'];

export function changesOf(entry: AuditEntry, isStaff: boolean) {
  return Object.keys({ ...entry.old, ...entry.new })
    .filter((name) => isStaff || !STAFF_FIELDS.includes(name))
    .map((name) => ({ field: inWords(name), before: entry.old?.[name], after: entry.new?.[name] }))
    .filter(({ before, after }) => before != null || after != null);
}
