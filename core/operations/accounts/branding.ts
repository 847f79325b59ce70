import type { Actor } from '../../domain/actor';
import { Masked } from '../../domain/audit';
import type { Branding } from '../../domain/branding';
import { readBranding, saveBranding } from '../../store/queries/accounts/branding';
import { beginCatalogChange } from '../../store/queries/events/catalog';
import type { Store } from '../../store/store';
import { change } from '../change';

/** An image's bytes would tell a reader of the audit log nothing. */
const auditedValues = ({ logo, ...others }: Branding) => ({
  ...others,
  logo: logo?.startsWith('data:') ? new Masked(logo, `${logo.split(',')[0]},…`) : logo,
});

export function putBranding(store: Store, actor: Actor, branding: Branding): Promise<Branding> {
  return change(store, actor, 'branding.updated', async (tx) => {
    // The public catalogue shows the branding, and is cached by the catalogue's revision.
    beginCatalogChange(tx);
    const before = await readBranding(tx);
    saveBranding(tx, branding);
    const values = { before: auditedValues(before), after: auditedValues(branding) };
    return { result: branding, target_id: 'branding', tenant_id: null, ...values };
  });
}
