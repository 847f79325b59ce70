// The CLI's commands and their help. Each loads its code only when it runs, so that none pays for another's libraries.
import { Command } from 'commander';
import { addAuditCommand } from './audit-command';
import { addConfigCommands } from './config/config-commands';
import { addDeliveryCommands } from './deliveries/delivery-commands';
import { addEndpointCommands } from './endpoints/endpoint-commands';
import { addTransformCommands } from './endpoints/transform-commands';
import { addEventCommands } from './events/event-commands';
import { addEventLogCommands } from './events/event-log-commands';
import { addImportCommands } from './import/import-commands';
import { addTenantCommands } from './tenants/tenant-commands';
import { addDataCommands } from './data/data-commands';
import { MANIFEST } from '../runtime/manifest';
import { addServiceCommands } from './service-commands';

const FOOTER = `
Commands that call the service find it by HOOKLINE_URL and HOOKLINE_API_KEY, or
else use the one that \`hookline start\` runs from this folder.

Examples:
  hookline start
  hookline listen
  hookline publish invoice.paid --data '{"amount": 4200}'
  hookline deliveries list --status undelivered`;

/** It throws a `CommanderError` where commander would exit. */
export function createProgram(): Command {
  const { version, description } = MANIFEST;
  const program = new Command('hookline').description(description).version(version).exitOverride();
  program.addHelpText('after', FOOTER);
  addServiceCommands(program.commandsGroup('Run the service:'));
  addEventCommands(program.commandsGroup('Send and inspect:'));
  addEventLogCommands(program);
  addTenantCommands(program);
  addEndpointCommands(program);
  addTransformCommands(program);
  addDeliveryCommands(program);
  addAuditCommand(program);
  addDataCommands(program);
  addImportCommands(program.commandsGroup('Move in:'));
  addConfigCommands(program);
  return program;
}
