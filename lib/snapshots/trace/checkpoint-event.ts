import { FORMAT_VERSION, type RedactedEvent } from '../../model/event.ts';
import { REPEATED_HOOK_MS } from '../../model/limits.ts';
import type { SessionEvent } from '../../model/timeline.ts';
import { redactorOrStandIn } from '../../redact/repository.ts';
import { MAX_DIFFED_FILE_BYTES, MAX_LISTED_FILES, MAX_PATCH_BYTES } from '../limits.ts';
import { decodePath } from '../byte-paths.ts';
import type { FileDifference } from '../scan/file-tree.ts';
import type { Snapshot } from '../scan/snapshot.ts';
import { withSnapshotsLock } from '../store/folders.ts';
import type { SnapshotStore } from '../store/snapshot-store.ts';
import type { LocalCheckpoint } from '../store/records.ts';
import { narrowToToolCalls, changesBetween, type TurnChange } from './changes.ts';
import { patchOf } from './patch.ts';
import { reasonsToWithhold } from './withheld.ts';

interface TurnDiff {
  readonly started_at: string;
  readonly at: string;
  readonly changes: readonly TurnChange[];
}

const MAX_EDITS = 3000;

/**
 * The redacted event for a checkpoint; undefined if the agent reported one prompt or stop twice and nothing changed between.
 * `readEvents` gives the session's events so far. It is a callback because it is slow and few turns need it.
 * `found` collects the secrets of the changed files.
 */
export async function checkpointEventOf(
  store: SnapshotStore,
  checkpoint: LocalCheckpoint,
  readEvents: () => Promise<SessionEvent[]>,
  found: Set<string>,
): Promise<RedactedEvent | undefined> {
  const { workTree, env } = store.repository;
  const { id, session, unprompted, unstopped, overlapped } = checkpoint;
  const before = checkpoint.before && store.trees.load(checkpoint.before);
  const after = store.trees.load(checkpoint.after);
  let turn: TurnDiff = { ...checkpoint, changes: before && after ? changesBetween(before, after) : [] };
  if (unprompted || unstopped || (overlapped && turn.changes.length > 0)) {
    const events = await readEvents();
    if (unstopped && isRepeatedPrompt(turn, events)) return undefined;
    turn = narrowToEvents(checkpoint, turn, events);
  }
  const isRepeat = unprompted && before && turn.started_at === checkpoint.started_at && turn.changes.length === 0;
  if (isRepeat) return undefined;
  if (unprompted && before && after) await correctStartSnapshot(store, checkpoint, turn, before, after);

  const redactor = redactorOrStandIn(workTree, env);
  const listed = turn.changes.slice(0, MAX_LISTED_FILES);
  const withheld = before
    ? await reasonsToWithhold(store, redactor, turn.changes, before.tree)
    : new Map<string, string>();
  const rules = {
    redact: (text: string) => redactor.text(text, found),
    withheld,
    maxFileBytes: MAX_DIFFED_FILE_BYTES,
    maxEdits: MAX_EDITS,
  };
  const [exact, inexact] = [listed.filter((change) => change.exact), listed.filter((change) => !change.exact)];
  const text = await patchOf(store.blobs, exact, { ...rules, maxBytes: MAX_PATCH_BYTES });
  const maxBytes = MAX_PATCH_BYTES - Buffer.byteLength(text);
  return redactor.event({
    v: FORMAT_VERSION,
    id,
    session_id: session.id,
    agent: session.agent,
    at: turn.at,
    kind: 'checkpoint',
    source: 'hook',
    started_at: turn.started_at,
    ...(unstopped && { reason: 'no-stop' }),
    files: listed.map(({ path }) => decodePath(path)),
    ...(turn.changes.length > listed.length && { more_files: turn.changes.length - listed.length }),
    text,
    changed_at: Object.fromEntries(
      exact.flatMap(({ path, to }) => (to ? [[decodePath(path), new Date(to.ctime).toISOString()]] : [])),
    ),
    ...(inexact.length > 0 && {
      inexact: inexact.map(({ path }) => decodePath(path)),
      inexact_text: await patchOf(store.blobs, inexact, { ...rules, maxBytes }),
    }),
  });
}

/** Whether the prompt that ended a turn came straight after the one that began it, with nothing between. */
function isRepeatedPrompt({ started_at, at, changes }: TurnDiff, events: readonly SessionEvent[]): boolean {
  const isWork = (event: SessionEvent): boolean =>
    (event.kind === 'tool-use' || event.kind === 'reply') && event.at >= started_at && event.at < at;
  return Date.parse(at) - Date.parse(started_at) <= REPEATED_HOOK_MS && changes.length === 0 && !events.some(isWork);
}

/** A stamp from after the turn's end is from before the clock was set back. */
function changedDuring({ started_at, at }: Omit<TurnDiff, 'changes'>, { to }: FileDifference): boolean {
  return !to || (to.ctime >= Date.parse(started_at) && to.ctime < Date.parse(at) + 1);
}

/** Narrows a turn's times and changes to those that the session's own events account for. */
function narrowToEvents(
  { unprompted, unstopped, overlapped }: LocalCheckpoint,
  turn: TurnDiff,
  all: SessionEvent[],
): TurnDiff {
  const events = all.filter(({ at, kind }) => at >= turn.started_at && at < turn.at && kind !== 'checkpoint');
  const started_at = (unprompted && events.find(({ kind }) => kind === 'prompt')?.at) || turn.started_at;
  let changes = unstopped || overlapped ? narrowToToolCalls(turn.changes, events) : turn.changes;
  if (unprompted) {
    const since = changes.filter((change) => !change.exact || changedDuring({ started_at, at: turn.at }, change));
    changes = since.map((change) => ({ ...change, exact: false }));
  }
  if (!unstopped) return { started_at, at: turn.at, changes };
  // An interrupted turn ends at its last call or reply, so that its checkpoint sorts before the next prompt.
  const activity = events
    .filter(({ kind }) => kind === 'tool-use' || kind === 'reply')
    .map(({ at, ended_at }) => ended_at ?? at);
  const justBefore = new Date(Date.parse(turn.at) - 1).toISOString();
  return {
    started_at,
    at:
      activity
        .filter((at) => at < turn.at)
        .sort()
        .at(-1) ?? justBefore,
    changes,
  };
}

/**
 * Rebuilds the `before` of a turn that had no snapshot at its prompt. A file that has not changed since the prompt is
 * taken from `after`. Any other keeps its state from the older snapshot, and is marked late.
 */
async function correctStartSnapshot(
  store: SnapshotStore,
  checkpoint: LocalCheckpoint,
  turn: TurnDiff,
  before: Snapshot,
  after: Snapshot,
): Promise<void> {
  const since = before.tree
    .differencesTo(after.tree)
    .filter((change) => after.late.includes(change.path) || changedDuring(turn, change));
  const tree = after.tree.with(new Map(since.map(({ path, from }) => [path, from])));
  const late = [...after.late, ...since.map(({ path }) => path)];
  await withSnapshotsLock(store.repository, async () => {
    if (store.checkpoint(checkpoint.session, checkpoint.id))
      store.saveCheckpoint({ ...checkpoint, before: store.trees.save({ ...before, tree, late }) });
  });
}
