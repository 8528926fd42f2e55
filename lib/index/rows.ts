import { posix } from 'node:path';
import { collectEvidence } from '../evidence/collect.ts';
import { MARK, type Act } from '../evidence/evidence.ts';
import { foldPath, hashOfKey, isDistinctive } from '../evidence/keys.ts';
import { checkpointOf } from '../model/checkpoint.ts';
import type { Session } from '../model/session.ts';
import type { Summary } from '../model/summary.ts';
import { isEdit } from '../model/turn.ts';
import { reasonsOf } from '../reasons/reasons.ts';
import { usageItemsOf, type SourcedItem } from '../usage/items.ts';
import { subtotalsOf } from '../usage/subtotals.ts';
import type { Value } from '../support/sqlite/database.ts';
import { textsOf, type TurnText } from './full-text.ts';
import { rankedPassagesOf } from './passages.ts';

type Rows = Record<string, Value>[];

/** By the event's id. */
type ItemKeys = ReadonlyMap<string, number>;

/** All that the index holds of one session, as plain data that a thread can pass on. */
export interface SessionRows {
  /** Its commit, and a mark for any part that is not sealed yet. */
  readonly version: string;
  readonly summary: Summary;
  /** When it started or, for a known fork, when it was forked. */
  readonly bornAt: string;
  /** How many of its records or segments could not be read. */
  readonly skipped: number;
  readonly lacksSegment: boolean;
  /** By table. Each row lacks its `session`. */
  readonly tables: Readonly<Record<string, Rows>>;
  readonly texts: readonly TurnText[];
}

export function indexRowsOf(session: Session, version: string): SessionRows {
  const { summary, turns, problems } = session;
  const items = usageItemsOf(session);
  const itemKeys = new Map(items.map(({ event, key }) => [event, key]));
  const fork = turns
    .flatMap(({ steps }) => steps)
    .find(({ event }) => event.kind === 'session-start' && (event.origin || event.reason === 'fork'));
  return {
    version,
    summary,
    bornAt: fork?.event.at ?? summary.started_at,
    skipped: problems.length,
    lacksSegment: session.lacksSegment ?? false,
    tables: { ...turnTables(session, itemKeys), ...usageTables(items), ...evidenceTables(session, itemKeys) },
    texts: turns.flatMap((turn) => textsOf(turn.number, rankedPassagesOf(turn))),
  };
}

function turnTables({ turns }: Session, itemKeys: ItemKeys): Record<string, Rows> {
  return {
    turns: turns.map(({ number, prompt, steps, calls }) => ({
      number,
      key: itemKeys.get(prompt?.id ?? '') ?? null,
      at: steps[0]?.event.at ?? null,
      ended_at: steps.at(-1)?.event.at ?? null,
      is_editing: calls.some(isEdit),
    })),
    reasons: reasonsOf(turns).map((reason) => ({ number: reason.turn, reason: JSON.stringify(reason) })),
    files: Array.from(new Set(turns.flatMap(({ files }) => files)), (path) => ({ path })),
    checkpoints: turns
      .flatMap((turn) => turn.checkpoints.map((event) => checkpointOf(turn, event)))
      .map((checkpoint) => ({ id: checkpoint.id, at: checkpoint.at, checkpoint: JSON.stringify(checkpoint) })),
  };
}

function usageTables(items: readonly SourcedItem[]): Record<string, Rows> {
  return {
    items: items.map(({ key, kind, time, model, branch, tool, edited, calls, cost, tokens }, position) => ({
      position,
      key,
      kind,
      time,
      model,
      branch,
      tool: tool ?? null,
      edited: edited ? JSON.stringify(edited) : null,
      calls: calls ?? null,
      cost,
      input: tokens?.input ?? null,
      output: tokens?.output ?? null,
      cache_read: tokens?.cache_read ?? null,
      cache_write: tokens?.cache_write ?? null,
    })),
    subtotals: [{ subtotals: JSON.stringify(subtotalsOf(items)) }],
  };
}

function evidenceTables({ turns }: Session, itemKeys: ItemKeys): Record<string, Rows> {
  const { writes, commits } = collectEvidence(turns);
  const rowOf = (act: Act): Rows[number] => ({ key: itemKeys.get(act.call) ?? null, act: JSON.stringify(act) });
  const lines = writes.flatMap(({ keys, marks }) =>
    keys.filter((key, index) => marks[index] !== MARK.kept && isDistinctive(key)),
  );
  const hashes = new Uint8Array(Int32Array.from(new Set(lines.map(hashOfKey))).buffer);
  return {
    writes: writes.map((write) => ({ ...rowOf(write), name: foldPath(posix.basename(write.path)) })),
    written_lines: writes.slice(0, 1).map(({ at }) => ({ since: at, hashes })),
    commit_calls: commits.map((commit) => ({ ...rowOf(commit), at: commit.at, ended_at: commit.end })),
  };
}
