import { HooklineError } from '../../client';
import { CommandError } from '../terminal/command-error';
import { counted, type OutputOptions, print, printTable, show } from '../terminal/output';
import { progressBar } from '../terminal/progress-bar';
import { inParallel } from './in-parallel';
import { type Change, KINDS } from './plan';

/** Something to tell about one thing: why it failed, or what is left for a person to do. */
export type Note = Pick<Change, 'kind' | 'id'> & { message: string };

/** One thing's refusal does not stop the others. Any other failure would only repeat for each of them. */
const isRefusal = (error: unknown): error is Error =>
  error instanceof CommandError || (error instanceof HooklineError && [404, 409, 413, 422].includes(error.status ?? 0));

/** Makes the changes, with a progress bar, and gives those that were refused. Each is whole or absent after a kill. */
export async function carryOut(changes: Change[]): Promise<Note[]> {
  const toRun = changes.filter((change) => change.run);
  if (toRun.length === 0) return [];
  const failures: Note[] = [];
  const bar = progressBar();
  let done = 0;
  async function make({ kind, id, run }: Change): Promise<void> {
    await run!().catch((error) => {
      if (!isRefusal(error)) throw error;
      failures.push({ kind, id, message: error.message });
    });
    bar.update(++done, toRun.length);
  }
  try {
    // A policy may extend the one before it.
    for (const kind of KINDS)
      await inParallel(
        toRun.filter((it) => it.kind === kind),
        make,
        kind === 'policy' ? 1 : undefined,
      );
  } finally {
    bar.end();
  }
  return failures;
}

interface Outcome {
  changes: Change[];
  failures: Note[];
  warnings: Note[];
}

/** Prints the summary, with every change for a dry run. Throws if anything failed, so that the exit code tells. */
export function summarize(
  options: OutputOptions & { dryRun?: boolean },
  { changes, failures, warnings }: Outcome,
): void {
  const failed = new Set(failures.map(({ kind, id }) => `${kind} ${id}`));
  const made = changes.filter(({ kind, id }) => !failed.has(`${kind} ${id}`));
  const counts = KINDS.map((kind) => {
    const count = (action: Change['action']) => made.filter((it) => it.kind === kind && it.action === action).length;
    const failedCount = failures.filter((it) => it.kind === kind).length;
    return {
      kind,
      created: count('create'),
      updated: count('update'),
      unchanged: count('unchanged'),
      failed: failedCount,
    };
  });
  const differences = made.flatMap(({ kind, id, action, fields }) =>
    action === 'unchanged' ? [] : { kind, id, action, fields },
  );
  const { dryRun = false } = options;

  show(options, { dry_run: dryRun, counts, changes: differences, warnings, failures }, () => {
    for (const { kind, id, action, fields } of differences) {
      if (dryRun || action === 'update')
        print(`${action} ${kind} ${id}${fields.length > 0 ? `: ${fields.join(', ')}` : ''}`);
    }
    for (const { kind, id, message } of warnings) print(`warning: ${kind} ${id}: ${message}`, 'yellow');
    for (const { kind, id, message } of failures) print(`failed: ${kind} ${id}: ${message}`, 'red');
    printTable(counts, {
      KIND: (row) => row.kind,
      [dryRun ? 'TO CREATE' : 'CREATED']: (row) => row.created,
      [dryRun ? 'TO UPDATE' : 'UPDATED']: (row) => row.updated,
      UNCHANGED: (row) => row.unchanged,
      FAILED: (row) => row.failed,
    });
    if (dryRun) print('This was a dry run: nothing was changed.');
  });
  if (failures.length > 0)
    throw new CommandError(`${counted(failures.length, 'item')} failed. Mend the causes, and run this again.`);
}
