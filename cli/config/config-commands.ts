import type { Command } from 'commander';
import { declareCall, lazily } from '../declare';

export function addConfigCommands(program: Command): void {
  declareCall(
    program,
    'export',
    'Write the policies, event types, tenants and endpoints as YAML or JSON. Secrets are masked unless asked for.',
    'hookline export > hookline.yaml',
    'hookline export --secrets --output hookline.json',
  )
    .option('--secrets', 'include signing secrets, whole URLs, header values, OAuth2 secrets and TLS keys')
    .option('-o, --output <file>', 'write a file that only you can read; JSON if its name ends in .json')
    .action(lazily(() => require('./export') as typeof import('./export'), 'exportConfiguration'));

  declareCall(
    program,
    'apply',
    'Bring policies, event types, tenants and endpoints to what a file says. A file with a fault changes nothing.',
    'hookline apply -f hookline.yaml --dry-run',
    'hookline apply -f hookline.yaml',
  )
    .requiredOption('-f, --file <file>', 'YAML or JSON; - for standard input')
    .option('--dry-run', 'show what would change, and change nothing')
    .option('--prune', "delete whatever one of the file's sections does not list")
    .action(lazily(() => require('./apply') as typeof import('./apply'), 'applyFile'));
}
