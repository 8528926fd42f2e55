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
