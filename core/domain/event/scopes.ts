/** An event type, `*`, or a prefix that ends in a separator and `*`, such as `orders/*` or `invoice.*`. */
export const TYPE_PATTERN = /^(\*|[^*,]+|[^*,]+[^*,\p{L}\p{N}]\*)$/u;

/** Types that start with this are Hookline's own, for the tenant `operator`. */
export const RESERVED_TYPE_PREFIX = 'hookline.';

/** Whether a pattern matches `type`. Given another pattern as `type`, this tells whether it is covered. */
export function allows(patterns: readonly string[], type: string): boolean {
  return patterns.some((pattern) => (pattern.endsWith('*') ? type.startsWith(pattern.slice(0, -1)) : pattern === type));
}

export function covers(wide: readonly string[], narrow: readonly string[]): boolean {
  return narrow.every((pattern) => allows(wide, pattern));
}

/** The patterns of the types that both lists allow. */
export function intersect(a: readonly string[], b: readonly string[]): string[] {
  return [...a.filter((pattern) => allows(b, pattern)), ...b.filter((pattern) => allows(a, pattern))];
}

export const EVERY_TYPE = ['*'];
