import { MARK } from '../../../evidence/evidence.ts';
import { countKeys, weightOf } from '../../../evidence/keys.ts';
import type { Signed } from '../evidence-finder.ts';
import type { CandidateWrites } from './candidates.ts';
import type { ChangedLine, FileMatchState } from './state.ts';

/** Lines that follow each other both in the file and in a write. */
export interface Run {
  readonly write: Signed;
  /** Where in the write it starts. */
  readonly position: number;
  readonly lines: readonly ChangedLine[];
  readonly weight: number;
  /** The weight of the lines that the write added and that are new to the file. */
  readonly novelty: number;
}

/** A line that stands in more places than this is tried in the first and last of them. */
const MOST_PLACES = 64;
/** Repeated lines could make runs without end. Once they cover the file this many times, only rare lines start new ones. */
const MOST_COVERS = 32;

/** Every longest run through an added line. */
export function findRuns(state: FileMatchState, candidates: CandidateWrites): Run[] {
  const runs: Run[] = [];
  const reached = new Map<Signed, Map<number, number>>();
  let budget = MOST_COVERS * (state.lines.length + 1000);
  for (const index of state.added) {
    const all = candidates.withKey(state.lines[index]?.key ?? '');
    if (budget < 0 && all.length > 2) continue;
    const places = all.length > MOST_PLACES ? [...all.slice(0, MOST_PLACES / 2), ...all.slice(-MOST_PLACES / 2)] : all;
    for (const { write, position } of places) {
      if (!state.isBeforeCommit(write)) continue;
      const ends = reached.get(write) ?? new Map<number, number>();
      const offset = index - position;
      if (index < (ends.get(offset) ?? 0)) continue;
      const run = extend(state, write, position, offset);
      reached.set(write, ends.set(offset, offset + run.position + run.lines.length));
      budget -= run.lines.length;
      runs.push(run);
      if (budget < 0) break;
    }
  }
  return runs;
}

/** Credits each line to one run. A tool's own input beats a turn's patch, then the longer run wins, and then the later. */
export function creditRuns(state: FileMatchState, runs: readonly Run[]): void {
  const rank = ({ write }: Run): number => Number(write.via === 'turn');
  const ranked = runs.toSorted((a, b) => rank(a) - rank(b) || b.weight - a.weight || b.write.at - a.write.at);
  for (const { write, position, lines } of ranked) {
    for (const [index, line] of lines.entries()) {
      if (write.marks[position + index] !== MARK.kept) state.credit(line, write, position + index);
    }
  }
  for (const run of ranked) creditContext(state, run);
}

function extend(state: FileMatchState, write: Signed, seed: number, offset: number): Run {
  const matches = (position: number): boolean =>
    write.keys[position] !== undefined && write.keys[position] === state.lines[position + offset]?.key;
  let [start, end] = [seed, seed + 1];
  while (matches(start - 1)) start--;
  while (matches(end)) end++;
  const keys = write.keys.slice(start, end);
  const novel = keys.filter((key, index) => write.marks[start + index] !== MARK.kept && state.isNovel(key));
  const lines = state.lines.slice(start + offset, end + offset);
  return { write, position: start, lines, weight: weightOf(keys), novelty: weightOf(novel) };
}

/** Where lines repeat, git may call the old copy added and the write's copy old. The write then gets the added one. */
function creditContext(state: FileMatchState, { write, position, lines }: Run): void {
  const markOf = (index: number): string | undefined => write.marks[position + index];
  const spare = countKeys(lines.filter((line, i) => !line.added && markOf(i) === MARK.written).map(({ key }) => key));
  for (const [index, line] of lines.entries()) {
    if (!line.added || line.writer || markOf(index) !== MARK.kept) continue;
    const left = spare.get(line.key) ?? 0;
    if (left > 0 && state.belongsToChange(write)) {
      spare.set(line.key, left - 1);
      line.writer = write;
    } else if (line.isMoved && state.isAfterParent(write)) line.mover ??= write;
  }
}
