import { LibraError } from '../model/errors.ts';
import type { SessionKey } from '../model/event.ts';
import { damaged } from '../model/summary.ts';

/** A `damaged-session` error that keeps its facts apart, for readers that note the damage and go on. */
export class Damage extends LibraError {
  /** What is wrong, without the session's name. */
  readonly reason: string;
  /** The object that is missing or corrupt, if that is what is wrong. */
  readonly lostObject?: string;

  constructor(session: SessionKey, reason: string, lostObject?: string) {
    const { code, message, hints } = damaged(session, reason);
    super(code, message, { hint: hints });
    this.reason = reason;
    this.lostObject = lostObject;
  }
}

/** For `.catch`: gives the damage as a value, and throws any other error on. */
export function asDamage(error: unknown): Damage {
  if (error instanceof Damage) return error;
  throw error;
}
