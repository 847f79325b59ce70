/**
 * A reason not to start that the operator can mend, such as a busy port or a bad setting.
 * The CLI prints its message as one line, with no stack, so the message names the cause and the fix.
 */
export class StartupError extends Error {
  override readonly name = 'StartupError';
}
