import type { SessionKey } from '../../model/event.ts';
import { resolvePrefix } from '../../support/prefix.ts';

export const SEE_IDS = 'Run `libra agent session list` to see the ids.';

/** The sessions that the ids name, each once. An id may be any unique prefix, and may begin with `<agent>/`. */
export function choose<Session extends SessionKey>(
  sessions: readonly Session[],
  ids: readonly string[],
  hint: string | readonly string[] = SEE_IDS,
): Session[] {
  const naming = { noun: 'session', names: ({ agent, id }: Session) => [id, `${agent}/${id}`], hint };
  return [...new Set(ids.map((id) => resolvePrefix(sessions, id, naming)))];
}
