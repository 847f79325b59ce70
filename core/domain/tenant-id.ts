import { z } from 'zod';

/**
 * A tenant's id is often one that another system issued, such as `auth0|5f7c8ec7`, a mail address or
 * `gid://shopify/Shop/1`. White space separates the parts of keys and cursors, and a URL cannot hold `.` or `..` as an id.
 */
export const tenantId = z
  .string()
  .trim()
  .refine(
    (id) => /^(?!\.\.?$)[^\s\p{C}]{1,128}$/u.test(id),
    'must be 1 to 128 characters with no white space or control character, and not "." or ".."',
  )
  .meta({ minLength: 1, maxLength: 128 });
