import type { Command } from 'commander';
import { declare, lazily } from './declare';
import type { Role } from '../runtime/data-folder';

async function run(role: Role): Promise<void> {
  const settings = (
    require('../runtime/settings/settings') as typeof import('../runtime/settings/settings')
  ).readSettings(process.env);
  await (require('../runtime/serve') as typeof import('../runtime/serve')).serve(role, settings);
}

export function addServiceCommands(program: Command): void {
  declare(
    program,
    'start',
    'Run the API, the console and a worker. Uses SQLite and a Temporal server of its own, both kept in the data ' +
      'folder, unless DATABASE_URL or TEMPORAL_ADDRESS name others.',
    'hookline start',
    'HOOKLINE_PORT=8080 HOOKLINE_ALLOW_NETWORKS=127.0.0.0/8 hookline start',
  ).action(() => run('all'));
  declare(
    program,
    'api',
    'Run the API and the console alone. Needs DATABASE_URL, TEMPORAL_ADDRESS, HOOKLINE_ENCRYPTION_KEY and ' +
      'HOOKLINE_ADMIN_KEY.',
  ).action(() => run('api'));
  declare(
    program,
    'worker',
    'Run a worker alone. Needs DATABASE_URL, TEMPORAL_ADDRESS and HOOKLINE_ENCRYPTION_KEY.',
  ).action(() => run('worker'));
  declare(program, 'demo', 'Run in a throw-away folder, with sample traffic.').action(() =>
    (require('./demo/demo') as typeof import('./demo/demo')).runDemo(),
  );
  declare(
    program,
    'doctor',
    'Check the settings and all that they name. Covers the store, Temporal, the ports, the egress proxy, mail and the clock, says how ' +
      'to fix each, and changes nothing.',
    'hookline doctor --clock-url https://example.com',
  )
    .option('--clock-url <url>', "compare the clock with this server's Date header")
    .option('--json', 'print JSON')
    .action(lazily(() => require('./doctor/doctor') as typeof import('./doctor/doctor'), 'doctor'));
}
