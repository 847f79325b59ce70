import type { Command } from 'commander';
import { declare } from '../declare';

function settings() {
  process.umask(0o077);
  return (require('../../runtime/settings/settings') as typeof import('../../runtime/settings/settings')).readSettings(
    process.env,
  );
}

export function addDataCommands(program: Command): void {
  program.commandsGroup("Keep its data (with the service's own settings):");
  declare(
    program,
    'backup',
    'Copy the store, as it is at one instant, to one file that only you can read. Hookline may be running. ' +
      'The file does not hold the encryption key, and cannot be restored without it.',
    'hookline backup hookline-$(date +%F).backup',
  )
    .summary('copy the store to one file, while Hookline runs')
    .argument('<file>', 'a new file, or - for standard output')
    .action((file: string) => (require('./backup') as typeof import('./backup')).runBackup(settings(), file));
  declare(
    program,
    'restore',
    'Fill an empty store of either kind from a backup, all or nothing. Hookline must be stopped, and the ' +
      'encryption key must be the one that was in use at the backup.',
    'HOOKLINE_ENCRYPTION_KEY=$(cat encryption.key) hookline restore hookline.backup',
    'DATABASE_URL=postgres://… HOOKLINE_ENCRYPTION_KEY=… hookline restore hookline.backup',
  )
    .summary('fill an empty store from a backup')
    .argument('<file>', 'a backup, or - for standard input')
    .action((file: string) => (require('./restore') as typeof import('./restore')).runRestore(settings(), file));
  declare(
    program,
    'change-key',
    'Encrypt every secret with the key in HOOKLINE_NEW_ENCRYPTION_KEY. Where the key is kept in the data folder, ' +
      'a new one is made unless that is set. Hookline must be stopped. If this is interrupted, run it again.',
    'hookline change-key',
    'HOOKLINE_ENCRYPTION_KEY=$OLD HOOKLINE_NEW_ENCRYPTION_KEY=$NEW hookline change-key',
  )
    .summary('encrypt the secrets with a new key')
    .action(() => (require('./change-key') as typeof import('./change-key')).runChangeKey(settings(), process.env));
}
