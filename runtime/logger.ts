import pino, { type Logger } from 'pino';

const WRITE_BYTES = 8 * 1024;
const FLUSH_EVERY_MS = 200;
/** If nobody reads standard output, lines past this much are dropped: deliveries must not wait for the log. */
const MOST_UNWRITTEN_BYTES = 32 * 1024 * 1024;

/** JSON lines on standard output, written many at a time. pino writes what is left when the process exits. */
export function createLogger(level: string): Logger {
  const buffering = { minLength: WRITE_BYTES, periodicFlush: FLUSH_EVERY_MS, maxLength: MOST_UNWRITTEN_BYTES };
  return pino(
    { level, formatters: { level: (label) => ({ level: label }) } },
    pino.destination({ dest: 1, sync: false, ...buffering }),
  );
}
