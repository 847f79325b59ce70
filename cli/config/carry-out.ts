import { HooklineError } from '../../client';
import { stringifyJson } from '../../client/raw-json';
import { CommandError } from '../terminal/command-error';
import { counted, type OutputOptions, print, printTable, show } from '../terminal/output';
import { progressBar } from '../terminal/progress-bar';
import { inParallel } from './in-parallel';
import { type Change, inStages, KINDS } from './plan';

/** Something to tell about one thing: why it failed, or what is left for a person to do. */
export type Note = Pick<Change, 'kind' | 'id'> & { message: string };

/** One thing's refusal does not stop the others. Any other failure would only repeat for each of them. */
const isRefusal = (error: unknown): error is Error =>
  error instanceof HooklineError && [404, 409, 413, 422].includes(error.status ?? 0);

/** Makes the changes, with a progress bar, and gives those that were refused. Each is whole or absent after a kill. */
export async function carryOut(changes: Change[]): Promise<Note[]> {
  const toRun = changes.filter((change) => change.run && !change.fault);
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
    for (const stage of inStages(toRun)) await inParallel(stage, make);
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

const LONGEST_VALUE_SHOWN = 200;

function printChange({ kind, id, action, fields, ...values }: Change): void {
  print(`${action} ${kind} ${id}`);
  for (const field of fields) {
    const [before, after] = [values.old, values.new].map((side) => {
      const text = stringifyJson(side?.[field] ?? null);
      return text.length > LONGEST_VALUE_SHOWN ? `${text.slice(0, LONGEST_VALUE_SHOWN)}…` : text;
    });
    print(`  ${field}: ${before === after ? 'differs in a part that is not shown' : `${before} -> ${after}`}`);
  }
}

/** Prints the differences and their counts. Throws if anything failed, so that the exit code tells. */
export function summarize(
  options: OutputOptions & { dryRun?: boolean },
  { changes, failures: refused, warnings }: Outcome,
): void {
  const faults = changes.flatMap(({ kind, id, fault }) => (fault ? { kind, id, message: fault.detail } : []));
  const failures = [...faults, ...refused];
  const failed = new Set(failures.map(({ kind, id }) => `${kind} ${id}`));
  const made = changes.filter(({ kind, id }) => !failed.has(`${kind} ${id}`));
  const counts = KINDS.map((kind) => {
    const count = (action: Change['action']) => made.filter((it) => it.kind === kind && it.action === action).length;
    const failedCount = failures.filter((it) => it.kind === kind).length;
    return {
      kind,
      created: count('create'),
      updated: count('update'),
      deleted: count('delete'),
      unchanged: count('unchanged'),
      failed: failedCount,
    };
  });
  const differences = made.flatMap(({ kind, id, action, fields, ...values }) =>
    action === 'unchanged' ? [] : { kind, id, action, fields, old: values.old, new: values.new },
  );
  const { dryRun = false } = options;

  show(options, { dry_run: dryRun, counts, changes: differences, warnings, failures }, () => {
    differences.forEach(printChange);
    for (const { kind, id, message } of warnings) print(`warning: ${kind} ${id}: ${message}`, 'yellow');
    for (const { kind, id, message } of failures) print(`failed: ${kind} ${id}: ${message}`, 'red');
    printTable(counts, {
      KIND: (row) => row.kind,
      [dryRun ? 'TO CREATE' : 'CREATED']: (row) => row.created,
      [dryRun ? 'TO UPDATE' : 'UPDATED']: (row) => row.updated,
      ...(counts.some((row) => row.deleted > 0) && { [dryRun ? 'TO DELETE' : 'DELETED']: (row) => row.deleted }),
      UNCHANGED: (row) => row.unchanged,
      FAILED: (row) => row.failed,
    });
    if (dryRun) print('This was a dry run: nothing was changed.');
  });
  if (failures.length > 0)
    throw new CommandError(`${counted(failures.length, 'item')} failed. Mend the causes, and run this again.`);
}
