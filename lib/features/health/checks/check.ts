import { LibraError, messageOf } from '../../../model/errors.ts';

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
  return { ...failed(name, message, `\`libra agent doctor --repair\` ${effect}.`), repair };
}

export function orPassed(problems: Check[], name: string, message: string): Check[] {
  return problems.length > 0 ? problems : [passed(name, message)];
}

/** A check that cannot be made is a problem of its own, and hides no other. */
export async function attempt(name: string, check: () => Check[] | Promise<Check[]>): Promise<Check[]> {
  try {
    return await check();
  } catch (error) {
    const hint = error instanceof LibraError ? error.hints.join(' ') : '';
    return [failed(name, messageOf(error), hint || 'Check the path, its permissions and free disk space.')];
  }
}
