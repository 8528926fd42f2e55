import { posix } from 'node:path';
import { collectEvidence } from '../../../evidence/collect.ts';
import { MARK, type Write } from '../../../evidence/evidence.ts';
import { isDistinctive, mayBeSamePath } from '../../../evidence/keys.ts';
import type { Turn } from '../../../model/turn.ts';
import { groupBy } from '../../../support/collections.ts';
import { DAY_MS } from '../../../support/durations.ts';
import { commandsOf, removedBy } from '../../../text/shell.ts';
import type { Change } from './whole.ts';

// One session may work on several branches. This tells which of its turns are behind the one under review.

/** What a turn wrote that the branch no longer has. */
export interface Loss {
  readonly files: readonly string[];
  readonly lines: number;
}

export interface Work {
  /** The turns that wrote or committed, those whose work is gone, and the talk that led to either. */
  readonly turns: readonly Turn[];
  /** The turns after those, up to the next that did other work. They may have run checks. */
  readonly after: readonly Turn[];
  /** By the turn's number. */
  readonly losses: ReadonlyMap<number, Loss>;
}

/** A turn counts as undone when this share of its lines is gone. */
const UNDONE_SHARE = 0.6;

/** Work that is gone was an attempt at this change if it came at most this long before the first that stayed. */
const ATTEMPTS_MS = DAY_MS;

/** `credited` has the numbers of the turns with lines or commits in the range. */
export async function workOf(all: readonly Turn[], credited: ReadonlySet<number>, change: Change): Promise<Work> {
  const { writes, commits } = collectEvidence(all);
  const writesOf = groupBy(writes, ({ turn }) => turn);
  const own = all.filter(({ number }) => credited.has(number));
  const branches = new Set(own.map(branchOf));
  const earliest = Math.min(...own.map(startOf)) - ATTEMPTS_MS;
  const removed = all.flatMap(removedIn);
  const snapshotted = new Set(all.flatMap(({ checkpoints }) => checkpoints.flatMap(({ files = [] }) => files)));
  const isRemoved = (path: string): boolean =>
    snapshotted.has(path)
      ? !change.isInWorkTree(path)
      : !posix.isAbsolute(path) && removed.some((other) => mayBeSamePath(path, other));
  const turns: Turn[] = [];
  const losses = new Map<number, Loss>();
  let waiting: Turn[] = [];
  let after: Turn[] | undefined;
  for (const turn of all) {
    const fate = await fateOf(turn, writesOf.get(turn.number) ?? [], change, isRemoved);
    const isUndone = fate.lines > 0 && fate.lines >= UNDONE_SHARE * fate.written;
    const isAttempt =
      isUndone && branches.has(branchOf(turn)) && startOf(turn) > earliest && startOf(turn) < change.revision.until;
    if (credited.has(turn.number) || isAttempt) {
      turns.push(...waiting, turn);
      if (isUndone) losses.set(turn.number, { files: fate.files, lines: fate.lines });
      [waiting, after] = [[], undefined];
    } else if (fate.written > 0 || commits.some((commit) => commit.turn === turn.number)) {
      after ??= waiting;
      waiting = [];
    } else waiting.push(turn);
  }
  return { turns, after: after ?? waiting, losses };
}

/** How many telling lines a turn wrote to the repository's files, and which of them are gone. */
async function fateOf(
  turn: Turn,
  writes: readonly Write[],
  { revision, added, base }: Change,
  wasRemoved: (path: string) => boolean,
): Promise<Loss & { written: number }> {
  const fate: { files: string[]; lines: number; written: number } = { files: [], lines: 0, written: 0 };
  // The base cannot hold the work of a later turn, so such a turn only repeated the lines that they share.
  const isAfterBase = turn.prompt?.git?.head === base || startOf(turn) >= (revision.since ?? 0);
  for (const [path, ofFile] of groupBy(writes, (write) => write.path)) {
    const [now, before] = await Promise.all([revision.keysAt(path), revision.keysBefore(path)]);
    // A file that was never committed may be a note outside the repository, or an ignored one.
    if (!now && !before && !turn.undone && !wasRemoved(path)) continue;
    const keys = new Set(
      ofFile.flatMap(({ keys: all, marks }) => all.filter((key, i) => marks[i] === MARK.written && isDistinctive(key))),
    );
    const gone = [...keys].filter((key) => !now?.has(key) && !before?.has(key) && !added.has(key)).length;
    fate.written += [...keys].filter((key) => !isAfterBase || !before?.has(key)).length;
    fate.lines += gone;
    if (gone > 0) fate.files.push(path);
  }
  return fate;
}

function removedIn({ calls }: Turn): string[] {
  return calls
    .filter(({ view }) => view.action === 'shell' && view.subject.includes('rm '))
    .flatMap(({ view }) => commandsOf(view.subject))
    .flatMap(removedBy);
}

export function startOf({ steps }: Turn): number {
  return Date.parse(steps[0]?.event.at ?? '');
}

function branchOf({ prompt }: Turn): string | undefined {
  return prompt?.git?.branch;
}
