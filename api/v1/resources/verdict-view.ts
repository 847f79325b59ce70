import { z } from 'zod';
import { ERROR_CLASSES } from '../../../core/domain/delivery/outcome';
import { formatTime } from '../../../core/domain/time';
import { NEXT_STEPS } from '../../../core/domain/verdict/next-step';
import { ARRIVALS, type Verdict } from '../../../core/domain/verdict/verdict';
import { timestamp } from '../fields';

const action = z
  .object({ allowed: z.boolean(), reason: z.string().nullable().meta({ description: 'Why it would be refused.' }) })
  .meta({ id: 'DeliveryAction' });

export const verdictSchema = z
  .object({
    arrived: z
      .enum(ARRIVALS)
      .meta({ description: 'Whether the receiver has the event, by this delivery or a replay.' }),
    arrived_at: timestamp.nullable(),
    replay_id: z.string().nullable().meta({ description: 'The replay that brought the event, or is trying to.' }),
    cause: z
      .object({
        code: z.enum([...ERROR_CLASSES, 'cancelled', 'not_tried']),
        detail: z.string(),
        advice: z.string().nullable(),
      })
      .nullable()
      .meta({ description: 'Why this delivery did not bring the event; null when it did.' }),
    next: z.object({
      step: z.enum(NEXT_STEPS).meta({
        description: '`replay`: a replay is pending. `response`: its call is open. `fail`: it will end with no call.',
      }),
      summary: z.string(),
      detail: z.string(),
      at: timestamp.nullable(),
      attempts_left: z.int().nullable().meta({ description: 'Null unless it is following its schedule.' }),
      gives_up_at: timestamp.nullable().meta({ description: 'When it ends undelivered, if nothing changes.' }),
    }),
    actions: z.object({ retry: action, cancel: action, replay: action }),
  })
  .meta({ id: 'Verdict', description: 'Did it arrive, why not, what happens next, and which actions can work.' });

export function verdictView({ next, ...verdict }: Verdict): z.input<typeof verdictSchema> {
  return {
    ...verdict,
    arrived_at: formatTime(verdict.arrived_at),
    next: { ...next, at: formatTime(next.at), gives_up_at: formatTime(next.gives_up_at) },
  };
}
