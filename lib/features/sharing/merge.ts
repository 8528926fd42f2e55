import type { TraceStore } from '../../store/trace-store.ts';
import { withChanges, type Draft } from './draft.ts';
import { distinctive } from './text/fingerprints.ts';
import { follower } from './text/follow.ts';
import { eventOf, keyOf, readLines, type Line } from './text/line.ts';
import type { Rules } from './text/rules.ts';
import { leadOver, nextGeneration, type Version } from './version.ts';

export interface Merge {
  /** The version that already holds everything, or the commit that would. */
  readonly result: 'ours' | 'theirs' | Draft;
  /** Set if our commits are left behind, since they hold text that a scrub took out: the values that it took. */
  readonly removed?: readonly string[];
}

/** Works out how two living versions of a session become one. It writes nothing. */
export async function planMerge(store: TraceStore, ours: Version, theirs: Version, rules: () => Rules): Promise<Merge> {
  const [{ generation }, { generation: theirGeneration }] = [ours.summary, theirs.summary];
  if (generation !== theirGeneration) return acrossGenerations(store, ours, theirs, rules());
  const isWithinOurs = holdsAll(ours, theirs);
  if (!isWithinOurs && generation === 1 && holdsAll(theirs, ours)) return { result: 'theirs' };
  const { descends, isRelated } = await leadOver(store, ours, theirs);
  // Two clones that scrub at once reach one generation from two roots, each with text that the other took out.
  if (!isRelated && generation > 1) return acrossGenerations(store, ours, theirs, rules());
  if (descends && isWithinOurs) return { result: 'ours' };
  if (holdsAll(theirs, ours)) return { result: 'theirs' };
  const segments = [...ours.segments, ...theirs.segments];
  return { result: { generation, parents: [ours.commit, theirs.commit], segments } };
}

/** The lines of `version` that are records which `other` does not hold, in any redaction. */
export async function recordsBeyond(store: TraceStore, version: Version, other: Version): Promise<Line[]> {
  if (holdsAll(other, version)) return [];
  const [lines, known] = await Promise.all([
    linesBeyond(store, version, other),
    readLines(store, other, other.segments),
  ]);
  return unseenIn(known.flat(), lines);
}

function holdsAll(version: Version, other: Version): boolean {
  const held = new Set(version.segments);
  return other.segments.every((oid) => held.has(oid));
}

async function linesBeyond(store: TraceStore, version: Version, other: Version): Promise<Line[]> {
  const shared = new Set(other.segments);
  const segments = version.segments.filter((oid) => !shared.has(oid));
  return (await readLines(store, version, segments)).flat();
}

function unseenIn(known: readonly Line[], lines: readonly Line[]): Line[] {
  const keys = new Set(known.map(keyOf));
  return lines.filter((line) => eventOf(line) !== undefined && !keys.has(keyOf(line)));
}

/**
 * The higher generation wins, or on a tie the one that is already shared. The loser's unseen records are replayed
 * without what the winner took out; and if the loser was scrubbed too, the winner loses what that scrub took out.
 */
async function acrossGenerations(store: TraceStore, ours: Version, theirs: Version, rules: Rules): Promise<Merge> {
  const [winner, loser] = ours.summary.generation > theirs.summary.generation ? [ours, theirs] : [theirs, ours];
  const [segments, lost] = await Promise.all([
    readLines(store, winner, winner.segments),
    linesBeyond(store, loser, winner),
  ]);
  const kept = segments.flat();
  const [keptTexts, lostTexts] = [new Set(kept.map(({ text }) => text)), new Set(lost.map(({ text }) => text))];
  const loserOnly = lost.filter(({ text }) => !keptTexts.has(text));

  const [byWinner, byLoser] = [new Set<string>(), new Set<string>()];
  const followWinner = follower(kept, byWinner);
  const followed = new Map(loserOnly.map((line) => [line, followWinner(line)]));
  const unseen = unseenIn(kept, loserOnly).map((line) => followed.get(line) ?? line);

  const followLoser = follower(loser.summary.generation > 1 ? loserOnly : [], byLoser);
  const narrowed = new Map(kept.map((line) => [line, lostTexts.has(line.text) ? line : followLoser(line)]));
  const removed = distinctive([...byWinner, ...byLoser]);
  const strict = rules.removing(removed);
  const redact = (lines: readonly Line[], context?: readonly Line[]): ((line: Line) => Line) => {
    const changes = strict.changes(winner, lines, context);
    return (line) => changes.get(line) ?? line;
  };
  const replayed = unseen.length > 0 ? [unseen.map(redact(unseen, kept))] : [];

  if (kept.some((line) => narrowed.get(line) !== line)) {
    const again = redact([...narrowed.values()]);
    const rewritten = withChanges(winner.segments, segments, (line) => again(narrowed.get(line) ?? line));
    return {
      result: { generation: nextGeneration(ours, theirs), parents: [], segments: [...rewritten, ...replayed] },
      removed,
    };
  }
  const { generation } = winner.summary;
  const grown = { generation, parents: [winner.commit], segments: [...winner.segments, ...replayed] };
  if (winner === ours) return { result: replayed.length > 0 ? grown : 'ours' };
  return { result: replayed.length > 0 ? grown : 'theirs', removed };
}
