// How a request sets or changes an endpoint's script.
import { faultInScript } from '../../destinations/transform/transform-event';
import type { Receiver } from '../../domain/endpoint/receiver';
import { describeFailure, type Transform } from '../../domain/transform/transform';
import { MASK } from '../../domain/endpoint/url-masks';
import { invalid, Problem } from '../../domain/problem';
import { newLogKey } from './script-log';

export interface TransformChanges {
  transform?: string | null;
  transform_enabled?: boolean | null;
  transform_variables?: Record<string, string> | null;
}

export const sandboxBusy = () =>
  new Problem('unavailable', "The script has not had its turn, as the tenant's other scripts are busy. Try again.");

/** A mask keeps the stored script, and a blank one is none. */
function scriptAfter(before: Transform | undefined, given: string | null | undefined): string | null {
  if (given === MASK && !before?.script) throw invalid('transform', `has no value yet for ${MASK} to stand for`);
  if (given === undefined || given === MASK) return before?.script ?? null;
  return given?.trim() ? given : null;
}

/** Throws a Problem for a new script that could never run. It waits for the sandbox, so it belongs before a transaction. */
export async function checkScript(tenantId: string, changes: TransformChanges, before?: Receiver): Promise<void> {
  const script = scriptAfter(before?.transform, changes.transform);
  if (script === null || script === before?.transform?.script) return;
  const fault = await faultInScript({ tenantId, scriptId: `${tenantId} check` }, script);
  if (fault) throw fault.kind === 'failed' ? invalid('transform', describeFailure(fault)) : sandboxBusy();
}

export function variablesAfter(before: Transform | undefined, given: TransformChanges['transform_variables']) {
  const stored = before?.variables ?? {};
  if (given === undefined) return stored;
  const entries = Object.entries(given ?? {}).map(([name, value]): [string, string] => {
    if (value !== MASK) return [name, value];
    if (Object.hasOwn(stored, name)) return [name, stored[name]!];
    throw invalid(`transform_variables.${name}`, `has no value yet for ${MASK} to stand for`);
  });
  return Object.fromEntries(entries);
}

/** An endpoint's first script is switched on unless the request says otherwise. */
export function withChangedTransform(receiver: Receiver, changes: TransformChanges): Receiver {
  const { transform: before, ...others } = receiver;
  const script = scriptAfter(before, changes.transform);
  const variables = variablesAfter(before, changes.transform_variables);
  const { transform_enabled: enabled = script && !before?.script ? null : before?.enabled } = changes;
  if (script === null && enabled == null && Object.keys(variables).length === 0) return others;
  const transform = { script, ...(enabled != null && { enabled }), variables };
  return { ...others, transform, logKey: receiver.logKey ?? newLogKey() };
}
