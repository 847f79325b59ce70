// An endpoint's script as the APIs take it and show it.
import { z } from 'zod';
import { text } from '../input';
import type { Receiver } from '../endpoint/receiver';
import { MASK } from '../endpoint/url-masks';

export const script = text(64 * 1024);

export const scriptVariables = z
  .record(text(100).min(1), text(4096))
  .refine((variables) => Object.keys(variables).length <= 50, 'must be at most 50')
  .meta({ description: 'The script reads them in `webhook.env`. A value of `***` keeps the one that is stored.' });

/** People write tokens into scripts, so only those who may read the signing secret are shown one. */
export function shownTransform({ transform }: Receiver, seesSecrets: boolean) {
  const shown = (value: string) => (seesSecrets ? value : MASK);
  const variables = Object.entries(transform?.variables ?? {}).map(([name, value]) => [name, shown(value)] as const);
  return {
    transform: transform?.script ? shown(transform.script) : null,
    transform_enabled: transform?.enabled ?? true,
    transform_variables: Object.fromEntries(variables),
  };
}
