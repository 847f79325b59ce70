// Schemas of the fields that more than one of Svix's resources has. Svix ignores unknown fields, so no object is strict.
import { z } from 'zod';
import { text } from '../../core/domain/input';
import { stringifyExactJson } from '../../core/domain/json/exact-json';
import { svixName } from '../../core/domain/uid';
import { Prepared } from '../http/response';

export const json = (value: unknown, status?: number) => new Prepared(stringifyExactJson(value), { status });

export const plainText = (maxLength: number) =>
  text(maxLength).regex(/^[^\x00-\x08]*$/, 'must not hold a control character'); // oxlint-disable-line no-control-regex

export const distinct = (item: z.ZodType<string, string>, most: number) =>
  z
    .array(item)
    .overwrite((items) => [...new Set(items)])
    .min(1, 'must hold at least one item, or be null')
    .max(most, `must hold at most ${most} items`);

export const channel = svixName(128);

export const metadata = z
  .record(z.string(), z.string())
  .refine((value) => Buffer.byteLength(JSON.stringify(value)) <= 4096, 'must be at most 4096 bytes as JSON');

/** Metadata that was stored through /v1 may hold any JSON, and Svix's holds only strings. */
export const metadataOut = (values: Record<string, unknown>) =>
  Object.fromEntries(
    Object.entries(values).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : stringifyExactJson(value),
    ]),
  );

export const MOST_PER_SECOND = 65_535;
const perSecond = z.int().min(1).max(MOST_PER_SECOND).nullish();

/** SDKs 1.x say `rateLimit`, and later ones `throttleRate`. */
export const rateFields = { throttleRate: perSecond, rateLimit: perSecond };

/** Of two names for one field, the value that was given. Null only if neither has a value. */
export const either = <Value>(one: Value | null | undefined, other: Value | null | undefined) =>
  one ?? other ?? (one === null || other === null ? null : undefined);

/** Leaves out the fields that a PATCH did not give. */
export const given = <Fields extends object>(fields: Fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as {
    [Name in keyof Fields]?: Exclude<Fields[Name], undefined>;
  };

export const withContent = z.object({ with_content: z.stringbool('must be true or false').default(true) });
