#!/usr/bin/env node
import { CommanderError } from 'commander';
import { HooklineError } from '../client/hookline-error';
import { StoreUnavailable } from '../core/store/database';
import { StoreRefused } from '../core/store/migrations/migrate';
import { CommandError, EXIT } from './terminal/command-error';
import { remark } from './terminal/output';
import { createProgram } from './program';
import { StartupError } from '../runtime/startup-error';

// Name look-ups run in Node's thread pool, where four slow ones would hold up all others. It is sized at first use.
process.env.UV_THREADPOOL_SIZE ||= '64';

const EXPLAINED = [CommandError, HooklineError, StartupError, StoreRefused, StoreUnavailable];

/** Prints one line for what the user can mend, and a stack for a bug. Gives the exit code. */
function report(error: Error): number {
  // commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
  if (EXPLAINED.some((kind) => error instanceof kind)) remark(`hookline: ${error.message}`);
  else console.error(error);
  if (error instanceof HooklineError && error.isTemporary) return EXIT.unreachable;
  return error instanceof CommandError ? error.exitCode : EXIT.failed;
}

createProgram()
  .parseAsync()
  .catch((error: Error) => {
    process.exitCode = report(error);
    // A start that failed half-way may have left something open. What was printed must leave the pipe first.
    process.stdout.write('', () => process.exit());
  });
