// How much of its disk the embedded server's file may take.

/** Room for the journal and some thousand workflows. A lower limit would have the file replaced over and over. */
export const SMALLEST_LIMIT_BYTES = 32 * 2 ** 20;

/** The configured size, or less on a disk that is filling: the file never takes more than it leaves free. */
export function sizeLimitBytes({
  maxBytes,
  fileBytes,
  freeBytes,
}: Record<'maxBytes' | 'fileBytes' | 'freeBytes', number>): number {
  return Math.max(SMALLEST_LIMIT_BYTES, Math.min(maxBytes, (fileBytes + freeBytes) / 2));
}
