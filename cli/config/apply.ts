import type { Hookline } from '../../client';
import { type ApiOptions, connect } from '../connect';
import { CommandError } from '../terminal/command-error';
import { counted, remark, show } from '../terminal/output';
import { carryOut, summarize } from './carry-out';
import { parseConfig, readText } from './config-file';
import { type CurrentState, readCurrent } from './current-state';
import { identify } from './identify';
import { type Change, planChanges } from './plan';
import { planDeletions } from './prune';
import { checkQuotas } from './quotas';

interface ApplyOptions extends ApiOptions {
  file: string;
  dryRun?: boolean;
  prune?: boolean;
}

const MOST_FAULTS_SHOWN = 50;

/** A fault has no line if it is about something that the file leaves out. */
function stopAt(options: ApplyOptions, found: { line: number | null; message: string }[]): void {
  if (found.length === 0) return;
  const faults = found.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const name = options.file === '-' ? 'The input' : options.file;
  show(options, { faults }, () => {
    for (const { line, message } of faults.slice(0, MOST_FAULTS_SHOWN))
      remark(`${name}${line === null ? '' : `, line ${line}`}: ${message}`);
    if (faults.length > MOST_FAULTS_SHOWN) remark(`These are the first ${MOST_FAULTS_SHOWN}; --json lists all.`);
  });
  throw new CommandError(`${name} has ${counted(faults.length, 'fault')}. Nothing was changed.`);
}

/** A deleted endpoint keeps its id while its log is kept, so an entry that comes back needs the next derived one. */
async function planWithFreeIds(
  hookline: Hookline,
  file: ReturnType<typeof identify>,
  current: CurrentState,
): Promise<Change[]> {
  for (;;) {
    const changes = await planChanges(hookline, file.desired, current);
    const taken = changes.filter(({ id, fault }) => file.derivedIds.has(id) && fault?.field === 'id');
    if (taken.length === 0) return changes;
    for (const { id } of taken) file.deriveAgain(id);
  }
}

/** Leaves out "there is no such policy" where the cause is a fault in that policy, and the same for a tenant. */
function causes(changes: Change[]): Change[] {
  const faulty = changes.filter(({ fault }) => fault);
  const kinds = new Set(faulty.filter(({ action }) => action !== 'delete').map(({ kind }) => kind));
  const follows = ({ kind, fault }: Change, from: 'policy' | 'tenant') =>
    kind !== from && kinds.has(from) && fault!.code === `${from}_not_found`;
  return faulty.filter((change) => !follows(change, 'policy') && !follows(change, 'tenant'));
}

export async function applyFile(options: ApplyOptions): Promise<void> {
  const { sections, faults } = parseConfig(await readText(options.file));
  stopAt(options, faults);
  const hookline = connect(options);
  const current = await readCurrent(hookline);
  const file = identify(sections, current);
  stopAt(options, file.faults);

  const changes = [
    ...(await planWithFreeIds(hookline, file, current)),
    ...(options.prune ? await planDeletions(hookline, sections, file.desired, current) : []),
  ];
  checkQuotas(changes, file.desired, current);
  stopAt(
    options,
    causes(changes).map(({ kind, id, fault }) => ({
      line: file.entryOf(kind, id)?.lineOf(fault!.field) ?? null,
      message: `${kind}${file.derivedIds.has(id) ? '' : ` ${id}`}: ${fault!.detail}`,
    })),
  );
  summarize(options, { changes, warnings: [], failures: options.dryRun ? [] : await carryOut(changes) });
}
