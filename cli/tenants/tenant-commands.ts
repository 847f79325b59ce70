import type { Command } from 'commander';
import { declare, declareCall, lazily } from '../declare';
import { id, items, wholeNumber } from '../terminal/option-values';

const actions = () => require('./tenants') as typeof import('./tenants');

function withFields(command: Command): Command {
  return command
    .option('--name <name>', 'its name, for people')
    .option('--technical-contact <address>', 'a technical contact, for alert mail; may be repeated', items)
    .option('--admin-contact <address>', 'an administrator, for alert mail; may be repeated', items)
    .option('--endpoint-quota <count>', 'the most active endpoints that it may have', wholeNumber(0))
    .option('--default-policy <name>', 'the policy of its new endpoints that name none');
}

export function addTenantCommands(program: Command): void {
  const tenants = declare(program, 'tenants', 'List, create and change tenants.');
  const declareOnOne = (name: string, description: string, rest = '') =>
    declareCall(tenants, name, description, `hookline tenants ${name} acme${rest}`).argument(
      '<tenant>',
      "the tenant's id",
      id,
    );

  declareCall(tenants, 'list', 'List tenants, newest first.', 'hookline tenants list')
    .option('-n, --limit <count>', 'the most to list', wholeNumber(1), 50)
    .action(lazily(actions, 'list'));
  const create = "hookline tenants create acme --name 'Acme Ltd' --technical-contact ops@acme.example";
  withFields(declareCall(tenants, 'create', 'Create a tenant.', create))
    .argument('[tenant]', 'its id, which is made unless given', id)
    .action(lazily(actions, 'create'));
  declareOnOne('show', 'Show a tenant.').action(lazily(actions, 'showOne'));
  const update = 'Change a tenant. Contacts that are given replace those of their kind.';
  withFields(declareOnOne('update', update, ' --endpoint-quota 500')).action(lazily(actions, 'update'));
  declareOnOne('portal-link', "Print a link to the tenant's portal.", ' --actor jo@acme.example --expires-in 8h')
    .option('--actor <name>', 'who will use it, as the audit log will name them')
    .option('--expires-in <duration>', 'how long it works (default: 1h)')
    .option('--read-only', 'let it change nothing')
    .action(lazily(actions, 'portalLink'));
  declareOnOne('delete', 'Delete a tenant, with its endpoints, keys, events and deliveries.', ' --yes')
    .option('--yes', 'confirm, since it cannot be undone')
    .action(lazily(actions, 'remove'));
}
