import { FORMAT_VERSION, type RedactedEvent } from '../../model/event.ts';
import type { SessionEvent } from '../../model/timeline.ts';
import { redactorFor } from '../../redact/repository.ts';
import { MAX_DIFFED_FILE_BYTES, MAX_LISTED_FILES, MAX_PATCH_BYTES } from '../limits.ts';
import { textOf } from '../names.ts';
import type { Snapshot } from '../scan/snapshot.ts';
import { withStoreLock } from '../store/folders.ts';
import type { PrivateStore } from '../store/private-store.ts';
import type { LocalCheckpoint } from '../store/records.ts';
import { stored } from '../store/trees.ts';
import { byToolCalls, changesBetween, type TurnChange } from './changes.ts';
import { patchOf } from './patch.ts';
import { withheldOf } from './withheld.ts';

interface Turn {
  readonly started_at: string;
  readonly at: string;
  readonly changes: readonly TurnChange[];
}

const MAX_EDITS = 3000;

/**
 * What the trace gets of a checkpoint; nothing for a stop that only repeats the last.
 * `readEvents` gives the session so far, which few turns need.
 */
export async function eventOf(
  store: PrivateStore,
  checkpoint: LocalCheckpoint,
  readEvents: () => Promise<SessionEvent[]>,
): Promise<RedactedEvent | undefined> {
  const { workTree, env } = store.repository;
  const { id, session, unprompted, unstopped, overlapped } = checkpoint;
  const before = checkpoint.before && store.trees.load(checkpoint.before);
  const after = store.trees.load(checkpoint.after);
  let turn: Turn = { ...checkpoint, changes: before && after ? changesBetween(before, after) : [] };
  if (unprompted || unstopped || (overlapped && turn.changes.length > 0))
    turn = narrowed(checkpoint, turn, await readEvents());
  const isRepeat = unprompted && before && turn.started_at === checkpoint.started_at && turn.changes.length === 0;
  if (isRepeat) return undefined;
  if (unprompted && before && after) await restate(store, checkpoint, turn, before, after);

  const redactor = redactorFor(workTree, env);
  const listed = turn.changes.slice(0, MAX_LISTED_FILES);
  const withheld = before ? await withheldOf(store, redactor, turn.changes, before.tree) : new Map<string, string>();
  const rules = {
    redact: (text: string) => redactor.text(text),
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
    files: listed.map(({ path }) => textOf(path)),
    ...(turn.changes.length > listed.length && { more_files: turn.changes.length - listed.length }),
    text,
    changed_at: Object.fromEntries(
      exact.flatMap(({ path, to }) => (to ? [[textOf(path), new Date(to.ctime).toISOString()]] : [])),
    ),
    ...(inexact.length > 0 && {
      inexact: inexact.map(({ path }) => textOf(path)),
      inexact_text: await patchOf(store.blobs, inexact, { ...rules, maxBytes }),
    }),
  });
}

/** Cuts a turn down to what the session's own events vouch for. */
function narrowed({ unprompted, unstopped, overlapped }: LocalCheckpoint, turn: Turn, all: SessionEvent[]): Turn {
  const events = all.filter(({ at, kind }) => at >= turn.started_at && at < turn.at && kind !== 'checkpoint');
  const started_at = (unprompted && events.find(({ kind }) => kind === 'prompt')?.at) || turn.started_at;
  let changes = unstopped || overlapped ? byToolCalls(turn.changes, events) : turn.changes;
  if (unprompted) {
    const since = changes.filter(({ to }) => !to || to.ctime >= Date.parse(started_at));
    changes = since.map((change) => ({ ...change, exact: false }));
  }
  if (!unstopped) return { started_at, at: turn.at, changes };
  // The turn's last sign of life, which keeps the checkpoint ahead of the prompt that ended it.
  const signs = events
    .filter(({ kind }) => kind === 'tool-use' || kind === 'reply')
    .map(({ at, ended_at }) => ended_at ?? at);
  const justBefore = new Date(Date.parse(turn.at) - 1).toISOString();
  return {
    started_at,
    at:
      signs
        .filter((at) => at < turn.at)
        .sort()
        .at(-1) ?? justBefore,
    changes,
  };
}

/**
 * With no snapshot at the prompt, the tree before it is the tree after it but for the files that changed since.
 * For those, there is only what an earlier snapshot saw.
 */
async function restate(
  store: PrivateStore,
  checkpoint: LocalCheckpoint,
  turn: Turn,
  before: Snapshot,
  after: Snapshot,
): Promise<void> {
  const since = before.tree
    .differencesTo(after.tree)
    .filter(({ to }) => !to || to.ctime >= Date.parse(turn.started_at));
  const tree = after.tree.with(new Map(since.map(({ path, from }) => [path, from])));
  const restated = stored({ ...before, tree, late: [...after.late, ...since.map(({ path }) => path)] });
  await withStoreLock(store.repository, async () => {
    if (store.checkpoint(checkpoint.session, checkpoint.id)) store.saveCheckpoint({ ...checkpoint, before: restated });
  });
}
