// The bounds on one run of a script. docs/transformations.md states them.

/** A step is a function call, a turn of a loop or a backtrack in a regular expression. No load changes the count. */
export const MAX_STEPS = 5_000_000;
/** Stops a script that spends its time inside built-in functions, which take no steps. */
export const MAX_CPU_MS = 3000;
export const MEMORY_MIB = 64;
/** About 3,000 nested calls. */
export const STACK_BYTES = 512 * 1024;
export const MAX_HEADERS = 50;
/** For the URL and the headers together. */
export const MAX_HEAD_LENGTH = 32 * 1024;

/** Open calls are weighed against memory by their events' data, so a body must stay in proportion to it. */
export const maxBodyBytes = (data: string) => 256 * 1024 + 2 * Buffer.byteLength(data);
