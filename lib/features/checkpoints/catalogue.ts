import type { AgentTraceEvent } from '../../model/event.ts';
import { parseRecords } from '../../model/record.ts';
import { ByTime, type Row } from '../../sessions/by-time.ts';
import type { SessionHandle } from '../../sessions/roster.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import type { TraceStore } from '../../store/trace-store.ts';
import { mapConcurrently } from '../../support/collections.ts';
import { isCheckpoint } from './checkpoint.ts';

/** A session that has checkpoints. */
export interface Holder {
  readonly session: SessionHandle;
  /** The time of its latest. */
  readonly at: string;
  readonly ids: readonly string[];
}

/** Comes before each id in a row, and nowhere else in the index. */
const MARK = '#';

/** Which sessions have which checkpoints. */
export function loadCatalogue(sessions: Sessions): Promise<ByTime> {
  return ByTime.load(sessions, {
    name: 'checkpoints-3',
    concurrency: 64,
    describe: (handle) => rowOf(sessions.store, handle),
  });
}

export function countCheckpoints(catalogue: ByTime): number {
  return catalogue.count(MARK);
}

/** The latest first; with `prefix`, only those with an id that starts so. */
export function* holdersIn(catalogue: ByTime, prefix = ''): Generator<Holder> {
  for (const { handle, at, text } of catalogue.rows(MARK + prefix)) {
    yield { session: handle, at, ids: text.split(MARK).slice(1) };
  }
}

async function rowOf(store: TraceStore, session: SessionHandle): Promise<Row | undefined> {
  const { commit, unsealed = [] } = session;
  const segments = commit === undefined ? [] : await store.segments({ ...session, commit });
  const sealed = await mapConcurrently(segments, 4, async (oid): Promise<AgentTraceEvent[]> => {
    const content = (await store.objects.read(oid))?.content;
    // Most segments have none, and are not worth parsing.
    return content?.includes('"checkpoint"') ? parseRecords(content.toString(), session).records : [];
  });
  const records = [...sealed.flat(), ...unsealed.flatMap((entry) => entry.records)].filter(isCheckpoint);
  const at = records
    .map((record) => record.at)
    .sort()
    .at(-1);
  return at === undefined ? undefined : { at, text: [...new Set(records.map(({ id }) => MARK + id))].join('') };
}
