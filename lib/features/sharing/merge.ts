import type { Manifest, TraceStore } from '../../store/trace-store.ts';
import { nextGeneration, withChanges, type PlannedCommit } from '../../capture/planned-commit.ts';
import { distinctiveValues } from './text/fingerprints.ts';
import { redactLike } from './text/redact-like.ts';
import { eventIdOf, keyOf, readLines, type SegmentLine } from '../../store/segment-line.ts';
import type { RedactionRules } from './text/rules.ts';
import { ancestryOf } from './ancestry.ts';

export interface MergePlan {
  /** The version that already holds everything, or the commit that would. */
  readonly result: 'ours' | 'theirs' | PlannedCommit;
  /** Set if our commits are left behind, since they hold text that a scrub took out: the values that it took. */
  readonly removed?: readonly string[];
}

/** Works out how two versions of a session, neither a tombstone, become one. It writes nothing. */
export async function planMerge(
  store: TraceStore,
  ours: Manifest,
  theirs: Manifest,
  rules: () => RedactionRules,
): Promise<MergePlan> {
  const [{ generation }, { generation: theirGeneration }] = [ours.summary, theirs.summary];
  if (generation !== theirGeneration) return acrossGenerations(store, ours, theirs, rules());
  const isWithinOurs = holdsAll(ours, theirs);
  if (!isWithinOurs && generation === 1 && holdsAll(theirs, ours)) return { result: 'theirs' };
  const { descends, isRelated } = await ancestryOf(store, ours, theirs);
  // Two clones that scrub at once reach one generation from two roots, each with text that the other took out.
  if (!isRelated && generation > 1) return acrossGenerations(store, ours, theirs, rules());
  if (descends && isWithinOurs) return { result: 'ours' };
  if (holdsAll(theirs, ours)) return { result: 'theirs' };
  const segments = [...ours.segments, ...theirs.segments];
  return { result: { generation, parents: [ours.commit, theirs.commit], segments } };
}

/** The lines of `manifest` that are records which `other` does not hold, in any redaction. */
export async function recordsBeyond(store: TraceStore, manifest: Manifest, other: Manifest): Promise<SegmentLine[]> {
  if (holdsAll(other, manifest)) return [];
  const [lines, known] = await Promise.all([
    linesBeyond(store, manifest, other),
    readLines(store, other, other.segments),
  ]);
  return unseenIn(known.flat(), lines);
}

function holdsAll(manifest: Manifest, other: Manifest): boolean {
  const held = new Set(manifest.segments);
  return other.segments.every((oid) => held.has(oid));
}

async function linesBeyond(store: TraceStore, manifest: Manifest, other: Manifest): Promise<SegmentLine[]> {
  const shared = new Set(other.segments);
  const segments = manifest.segments.filter((oid) => !shared.has(oid));
  return (await readLines(store, manifest, segments)).flat();
}

function unseenIn(known: readonly SegmentLine[], lines: readonly SegmentLine[]): SegmentLine[] {
  const keys = new Set(known.map(keyOf));
  return lines.filter((line) => eventIdOf(line) !== undefined && !keys.has(keyOf(line)));
}

/**
 * The higher generation wins, or on a tie the one that is already shared. The loser's unseen records are replayed
 * without what the winner took out; and if the loser was scrubbed too, the winner loses what that scrub took out.
 */
async function acrossGenerations(
  store: TraceStore,
  ours: Manifest,
  theirs: Manifest,
  rules: RedactionRules,
): Promise<MergePlan> {
  const [winner, loser] = ours.summary.generation > theirs.summary.generation ? [ours, theirs] : [theirs, ours];
  const [segments, lost] = await Promise.all([
    readLines(store, winner, winner.segments),
    linesBeyond(store, loser, winner),
  ]);
  const kept = segments.flat();
  const [keptTexts, lostTexts] = [new Set(kept.map(({ text }) => text)), new Set(lost.map(({ text }) => text))];
  const loserOnly = lost.filter(({ text }) => !keptTexts.has(text));

  const [byWinner, byLoser] = [new Set<string>(), new Set<string>()];
  const likeWinner = redactLike(kept, byWinner);
  const asWinner = new Map(loserOnly.map((line) => [line, likeWinner(line)]));
  const unseen = unseenIn(kept, loserOnly).map((line) => asWinner.get(line) ?? line);

  const likeLoser = redactLike(loser.summary.generation > 1 ? loserOnly : [], byLoser);
  const narrowed = new Map(kept.map((line) => [line, lostTexts.has(line.text) ? line : likeLoser(line)]));
  const removed = distinctiveValues([...byWinner, ...byLoser]);
  const strict = rules.removing(removed);
  const redact = (
    lines: readonly SegmentLine[],
    context?: readonly SegmentLine[],
  ): ((line: SegmentLine) => SegmentLine) => {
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
