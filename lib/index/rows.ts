import { posix } from 'node:path';
import { collectEvidence } from '../evidence/collect.ts';
import { MARK, type Act } from '../evidence/evidence.ts';
import { hashOfKey, isDistinctive } from '../evidence/keys.ts';
import { checkpointOf } from '../model/checkpoint.ts';
import type { Session } from '../model/session.ts';
import type { Summary } from '../model/summary.ts';
import { usageItemsOf, type SourcedItem } from '../usage/items.ts';
import { subtotalsOf } from '../usage/subtotals.ts';
import type { Value } from './database.ts';

type Rows = Record<string, Value>[];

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
}

export function indexRowsOf(session: Session, version: string): SessionRows {
  const { summary, turns, problems } = session;
  const items = usageItemsOf(session);
  const fork = turns
    .flatMap(({ steps }) => steps)
    .find(({ event }) => event.kind === 'session-start' && (event.origin || event.reason === 'fork'));
  return {
    version,
    summary,
    bornAt: fork?.event.at ?? summary.started_at,
    skipped: problems.length,
    lacksSegment: session.lacksSegment ?? false,
    tables: { ...turnTables(session), ...usageTables(items), ...evidenceTables(session, items) },
  };
}

function turnTables({ turns }: Session): Record<string, Rows> {
  return {
    turns: turns.flatMap(({ number, prompt }) =>
      prompt ? { number, at: prompt.at, prompt: JSON.stringify(prompt.text ?? '') } : [],
    ),
    files: Array.from(new Set(turns.flatMap(({ files }) => files)), (path) => ({ path })),
    checkpoints: turns
      .flatMap((turn) => turn.checkpoints.map((event) => checkpointOf(turn, event)))
      .map((checkpoint) => ({ id: checkpoint.id, at: checkpoint.at, checkpoint: JSON.stringify(checkpoint) })),
  };
}

function usageTables(items: readonly SourcedItem[]): Record<string, Rows> {
  return {
    items: items.map(({ key, kind, time, model, branch, tool, edited, cost, tokens }, position) => ({
      position,
      key,
      kind,
      time,
      model,
      branch,
      tool: tool ?? null,
      edited: edited ? JSON.stringify(edited) : null,
      cost,
      input: tokens?.input ?? null,
      output: tokens?.output ?? null,
      cache_read: tokens?.cache_read ?? null,
      cache_write: tokens?.cache_write ?? null,
    })),
    subtotals: [{ subtotals: JSON.stringify(subtotalsOf(items)) }],
  };
}

function evidenceTables({ turns }: Session, items: readonly SourcedItem[]): Record<string, Rows> {
  const { writes, commits } = collectEvidence(turns);
  const itemKeys = new Map(items.map(({ event, key }) => [event, key]));
  const rowOf = (act: Act): Rows[number] => ({ key: itemKeys.get(act.call) ?? null, act: JSON.stringify(act) });
  const lines = writes.flatMap(({ keys, marks }) =>
    keys.filter((key, index) => marks[index] !== MARK.kept && isDistinctive(key)),
  );
  const hashes = new Uint8Array(Int32Array.from(new Set(lines.map(hashOfKey))).buffer);
  return {
    writes: writes.map((write) => ({ ...rowOf(write), name: posix.basename(write.path) })),
    written_lines: writes.slice(0, 1).map(({ at }) => ({ since: at, hashes })),
    commit_calls: commits.map((commit) => ({ ...rowOf(commit), at: commit.at, ended_at: commit.end })),
  };
}
