import { z } from 'zod';

/** The form that Svix gives to the names which its users choose. */
export const svixName = (maxLength = 256) =>
  z
    .string()
    .max(maxLength)
    .regex(/^[\w.-]+$/, 'must be letters, digits, "_", "-" or "."');

/** A second name for something whose ids start with `prefix`. Svix's API takes either in a path. */
export const uid = (prefix: 'app_' | 'ep_' | 'msg_') =>
  svixName().refine((name) => !name.startsWith(prefix), `must not start with ${prefix}, as ids do`);
