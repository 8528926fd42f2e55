/** Exit codes of every command but `libra hooks`, which exits 0 or 1 only. */
export const EXIT = { ok: 0, problem: 1, fatal: 128, usage: 129 } as const;

interface Details {
  /** What the user can do next. */
  readonly hint?: string | readonly string[];
  readonly exitCode?: number;
  readonly cause?: unknown;
}

/** A failure that the user can act on: a stable code for scripts, a message that names the thing, and hints. */
export class LibraError extends Error {
  readonly code: string;
  readonly hints: readonly string[];
  readonly exitCode: number;

  constructor(code: string, message: string, { hint = [], exitCode = EXIT.fatal, cause }: Details = {}) {
    super(message, { cause });
    this.code = code;
    this.hints = typeof hint === 'string' ? [hint] : hint;
    this.exitCode = exitCode;
  }
}

export function usageError(message: string, hint: string): LibraError {
  return new LibraError('usage', message, { hint, exitCode: EXIT.usage });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether `error` is a system or libra error with one of these codes. */
export function hasCode(error: unknown, ...codes: readonly string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

/** Whether the operating system refused a call, as with a read-only or full disk. A programming error is never one. */
export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error;
}

/** Runs an operation that libra can do without, and gives undefined if the operating system refuses it. */
export function unlessSystemError<Result>(operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}
