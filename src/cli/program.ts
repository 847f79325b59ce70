// The CLI's commands and their help. Each loads its code only when it runs, so that none pays for another's libraries.
import { Command } from 'commander';
import { addDataCommands } from './data-commands';
import { addServiceCommands } from './service-commands';

export function createProgram(): Command {
  const { version, description } = require('../../package.json') as { version: string; description: string };
  const program = new Command('hookline').description(description).version(version);
  addServiceCommands(program);
  addDataCommands(program);
  return program;
}
