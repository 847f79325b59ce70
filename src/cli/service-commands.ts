import type { Command } from 'commander';
import type { Role } from './data-folder';

async function run(role: Role): Promise<void> {
  const settings = (require('./settings') as typeof import('./settings')).readSettings(process.env);
  await (require('./serve') as typeof import('./serve')).serve(role, settings);
}

export function addServiceCommands(program: Command): void {
  program.commandsGroup('Run the service (settings come from the environment):');
  program
    .command('start')
    .summary('run the API, the console and a worker')
    .description(
      'Run the API, the console and a worker. Uses SQLite and a Temporal server of its own, both kept in the data ' +
        'folder, unless DATABASE_URL or TEMPORAL_ADDRESS name others.',
    )
    .action(() => run('all'));
  program
    .command('api')
    .summary('run the API and the console alone')
    .description(
      'Run the API and the console alone. Needs DATABASE_URL, TEMPORAL_ADDRESS, HOOKLINE_ENCRYPTION_KEY and ' +
        'HOOKLINE_ADMIN_KEY.',
    )
    .action(() => run('api'));
  program
    .command('worker')
    .summary('run a worker alone')
    .description('Run a worker alone. Needs DATABASE_URL, TEMPORAL_ADDRESS and HOOKLINE_ENCRYPTION_KEY.')
    .action(() => run('worker'));
  program
    .command('demo')
    .description('run in a throw-away folder, with sample receivers and traffic')
    .action(() => (require('./demo') as { runDemo(): Promise<void> }).runDemo());
}
