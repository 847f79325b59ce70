export const EXIT = { failed: 1, usage: 2, unreachable: 3 } as const;

/** A command's failure, which is printed as one line. */
export class CommandError extends Error {
  constructor(
    message: string,
    readonly exitCode: number = EXIT.failed,
  ) {
    super(message);
  }
}
