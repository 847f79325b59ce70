import type { Command } from 'commander';
import { serviceUrl } from './terminal/option-values';

/** A subcommand with examples in its help. The first sentence of the description is its line in the parent's help. */
export function declare(parent: Command, name: string, description: string, ...examples: string[]): Command {
  const summary = description.replace(/\.( .*)?$/, '').replace(/^./, (first) => first.toLowerCase());
  const command = parent.command(name).summary(summary).description(description);
  const lines = examples.map((example) => `  ${example}`);
  return lines.length > 0 ? command.addHelpText('after', ['', 'Examples:', ...lines].join('\n')) : command;
}

/** One that calls a running service. */
export function declareCall(...args: Parameters<typeof declare>): Command {
  return declare(...args)
    .optionsGroup('Common options:')
    .option('--server <url>', 'the service, in place of HOOKLINE_URL', serviceUrl)
    .option('--json', 'print JSON')
    .optionsGroup('Options:');
}

/** An action that loads its module only when it runs. It gets the command's arguments, then its options. */
export function lazily<Module>(load: () => Module, name: keyof Module) {
  return async (...args: unknown[]): Promise<void> => {
    // The reader has gone, as `head` does. The exit code is that of a program which SIGPIPE ended.
    process.stdout.on('error', () => process.exit(141));
    await (load()[name] as (...args: unknown[]) => Promise<void>)(...args);
  };
}
