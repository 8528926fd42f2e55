import type { SessionKey } from '../model/event.ts';
import { resolvePrefix } from '../support/prefix.ts';

export const SEE_IDS = 'Run `libra session list` to see the ids.';

/** The one of these sessions whose id starts with `typed`, which may begin with `<agent>/`. */
export function sessionNamed<Session extends SessionKey>(
  sessions: readonly Session[],
  typed: string,
  hint: string | readonly string[] = SEE_IDS,
): Session {
  return resolvePrefix(sessions, typed, { noun: 'session', names: ({ agent, id }) => [id, `${agent}/${id}`], hint });
}

/** Each once, however many of the ids name it. */
export function sessionsNamed<Session extends SessionKey>(
  sessions: readonly Session[],
  ids: readonly string[],
  hint?: string | readonly string[],
): Session[] {
  return [...new Set(ids.map((id) => sessionNamed(sessions, id, hint)))];
}
