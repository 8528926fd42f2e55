import { isSystemError, LibraError } from '../../../model/errors.ts';

export interface Check {
  readonly name: string;
  readonly ok: boolean;
  readonly message: string;
  /** What to do about a problem; null if there is none. */
  readonly hint: string | null;
  /** What `--repair` does about it. Checks that one action mends share the function. */
  readonly repair?: () => unknown;
}

export function passed(name: string, message: string): Check {
  return { name, ok: true, message, hint: null };
}

/** A problem that only the user can mend. */
export function failed(name: string, message: string, hint: string): Check {
  return { name, ok: false, message, hint };
}

/** `effect` completes "`--repair` …", as in "seals them". */
export function repairable(name: string, message: string, effect: string, repair: () => unknown): Check {
  return { ...failed(name, message, `\`libra doctor --repair\` ${effect}.`), repair };
}

export function orPassed(problems: Check[], name: string, message: string): Check[] {
  return problems.length > 0 ? problems : [passed(name, message)];
}

/** Whether an error is the repository's or the machine's fault, and not a bug in libra. */
export function isExpected(error: unknown): error is Error {
  return error instanceof LibraError || isSystemError(error);
}

/** Runs a check. If it cannot run, that is reported as its problem, so that the other checks still run. */
export async function attempt(name: string, check: () => Check[] | Promise<Check[]>): Promise<Check[]> {
  try {
    return await check();
  } catch (error) {
    if (!isExpected(error)) throw error;
    const hint = error instanceof LibraError ? error.hints.join(' ') : '';
    return [failed(name, error.message, hint || 'Check the path, its permissions and free disk space.')];
  }
}
