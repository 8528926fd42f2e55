import { isDeepStrictEqual } from 'node:util';
import type { AgentTraceEvent, SessionKey } from '../../model/event.ts';
import type { Summary } from '../../model/summary.ts';
import { listSessions } from '../../sessions/list.ts';
import type { SessionHandle } from '../../sessions/roster.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { stemOf } from '../../store/layout.ts';
import { mapConcurrently } from '../../support/collections.ts';
import { unlessDamaged } from './outcome.ts';

/** Another session that may hold the text of one that is to be forgotten. */
export interface Copy extends SessionKey {
  readonly title: string;
  /** The id of the session that it copies. */
  readonly of: string;
  readonly reason: 'continues' | 'shares-events';
}

const COPIED_KINDS = new Set(['prompt', 'reply', 'tool-use']);
const ID = /"id":"([^"]+)"/g;

/** The sessions that name one of these as their origin, at any remove, or that hold one of their events. */
export async function findCopies(sessions: Sessions, originals: readonly SessionHandle[]): Promise<Copy[]> {
  const stems = new Set(originals.map(stemOf));
  const { sessions: all } = await listSessions(sessions);
  const others = all.filter((summary) => !stems.has(stemOf(summary)));
  const copies = new Map<Summary, Copy>();
  const add = (summary: Summary, of: string, reason: Copy['reason']): void => {
    if (!copies.has(summary))
      copies.set(summary, { id: summary.id, agent: summary.agent, title: summary.title, of, reason });
  };
  for (const original of originals) {
    const line: SessionKey[] = [original];
    for (const { id } of line) {
      const next = others.filter((summary) => summary.origin === id && !line.includes(summary));
      for (const summary of next) add(summary, original.id, 'continues');
      line.push(...next);
    }
    for (const summary of await sharersOf(sessions, original, others)) add(summary, original.id, 'shares-events');
  }
  return [...copies.values()];
}

async function sharersOf(sessions: Sessions, original: SessionHandle, others: readonly Summary[]): Promise<Summary[]> {
  const session = await sessions.tryRead(original).catch(unlessDamaged);
  if (!session) return [];
  const events = new Map(session.events.filter(({ kind }) => COPIED_KINDS.has(kind)).map((event) => [event.id, event]));
  const handles = new Map(sessions.handles.map((handle) => [stemOf(handle), handle]));
  const holdsOne = async (handle: SessionHandle | undefined): Promise<boolean> => {
    if (!handle || !(await mentionsOne(sessions, handle, events))) return false;
    return (await sessions.read(handle)).events.some((event) => isSame(event, events.get(event.id)));
  };
  // Only the same agent makes the same ids, and a session that was over before this one began has none of them.
  const candidates = others.filter(
    ({ agent, last_event_at }) => agent === original.agent && last_event_at >= session.summary.started_at,
  );
  const verdicts = await mapConcurrently(candidates, 32, (summary) =>
    holdsOne(handles.get(stemOf(summary))).catch(unlessDamaged),
  );
  return candidates.filter((_, index) => verdicts[index]);
}

/** Looks through the raw text, which is much quicker than reading the session. */
async function mentionsOne(
  { store }: Sessions,
  handle: SessionHandle,
  ids: ReadonlyMap<string, unknown>,
): Promise<boolean> {
  const { commit, unsealed } = handle;
  if (commit === undefined || unsealed) return true;
  for (const oid of await store.segments({ ...handle, commit })) {
    const text = (await store.objects.read(oid))?.content.toString('latin1') ?? '';
    for (const [, id = ''] of text.matchAll(ID)) if (ids.has(id)) return true;
  }
  return false;
}

/** An id need only be unique within its session. */
function isSame(event: AgentTraceEvent, other: AgentTraceEvent | undefined): boolean {
  if (event.kind !== other?.kind) return false;
  return (
    event.at === other.at || (event.text === other.text && isDeepStrictEqual(event.tool?.input, other.tool?.input))
  );
}
