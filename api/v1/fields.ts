// Schemas of the fields that more than one resource has.
import { z } from 'zod';
import { TYPE_PATTERN } from '../../core/domain/event/scopes';
import { text } from '../../core/domain/input';

export const timestamp = z.string().meta({ format: 'date-time', example: '2027-01-31T09:30:00.000Z' });

export const eventType = text(255)
  .trim()
  .regex(/^[^*\x00-\x1f\x7f]+$/, 'must be a name such as invoice.paid, with no "*" or control character') // oxlint-disable-line no-control-regex
  .meta({ example: 'invoice.paid' });

export const typePatterns = z
  .array(
    text(255)
      .trim()
      .refine(
        (pattern) => TYPE_PATTERN.test(pattern),
        'must be one event type, a prefix such as invoice.* or orders/*, or *',
      ),
  )
  .min(1, 'must hold at least one pattern; leave it out for all types')
  .max(500)
  .meta({ description: 'Event types, prefixes such as `invoice.*` and `orders/*`, or `*`.', example: ['invoice.*'] });

/** In a query. */
export const flag = z.stringbool({ error: 'must be true or false' }).meta({ type: 'boolean' });

/** An id to look for, which need not be well formed to be absent. */
export const soughtId = text(255);
