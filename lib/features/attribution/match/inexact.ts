import { MARK } from '../../../evidence/evidence.ts';
import { isFiller, weightOf } from '../../../evidence/keys.ts';
import type { Signed } from '../evidence-finder.ts';
import { headAt, type CandidateWrites } from './candidates.ts';
import type { ChangedLine, FileMatchState } from './state.ts';

// The lines that a write explains although it does not hold them as they stand in the file.

const LEAST_WRAPPED_WEIGHT = 16;
const MOST_WRAPPED_LINES = 200;
const MOST_PLACES = 64;
const LEAST_UNREDACTED_WEIGHT = 3;

/** Statements that a formatter split or joined: the same characters, from one line break to another. */
export function creditRewrapped(
  state: FileMatchState,
  candidates: CandidateWrites,
  isHere: (write: Signed) => boolean,
): void {
  const keys = state.lines.map(({ key }) => key);
  state.lines.forEach((line, index) => {
    if (!line.added || line.writer || line.mover || isFiller(line.key)) return;
    for (const { write, position } of candidates.withHead(headAt(keys, index)).slice(-MOST_PLACES).reverse()) {
      const length = write.marks[position] === MARK.written ? wrappedLength(keys, index, write.keys, position) : 0;
      if (length === 0 || !isHere(write)) continue;
      const lines = state.lines.slice(index, index + length);
      if (weightOf(lines.map(({ key }) => key)) < LEAST_WRAPPED_WEIGHT) continue;
      if (!lines.some(({ key }) => state.isNovel(key)) || !state.take(write, position)) continue;
      for (const part of lines) if (part.added) part.writer ??= write;
      return;
    }
  });
}

/** Edits of part of a line. Undoing the edit must give a line that was there before. */
export function creditSwaps(state: FileMatchState, candidates: CandidateWrites, writes: readonly Signed[]): void {
  const open = state.open();
  const text = open.map(({ key }) => key).join('\n');
  for (const write of open.length > 0 ? writes : []) {
    const wasThere = (key: string): boolean =>
      state.removed.has(key) ||
      candidates.withKey(key).some((place) => place.write.at < write.at && state.belongsToChange(place.write));
    for (const [before, after] of write.swaps ?? []) {
      if (!text.includes(after)) continue;
      const position = after === write.keys[0] ? 0 : write.keys.length - 1;
      for (const line of open) {
        if (line.writer || !line.key.includes(after) || !undone(line, before, after).some(wasThere)) continue;
        if (!state.isAfterParent(write) && !state.isNovel(line.key)) continue;
        if (state.take(write, position)) line.writer = write;
      }
    }
  }
}

/** Lines that were stored with a marker in place of a secret. */
export function creditRedacted(
  state: FileMatchState,
  candidates: CandidateWrites,
  isHere: (write: Signed) => boolean,
): void {
  // The open lines and the redacted ones are both in the file's order, so each search ends early.
  const open = new Set(state.open());
  for (const { write, position, parts } of candidates.redacted) {
    if (!isHere(write) || weightOf(parts) < LEAST_UNREDACTED_WEIGHT) continue;
    for (const line of open) {
      if (!fitsAround(parts, line.key) || !(state.belongsToChange(write) || state.isNovel(line.key))) continue;
      state.credit(line, write, position);
      open.delete(line);
      break;
    }
  }
}

/** How many lines of the file spell the same as some lines of a write; 0 if none do, or if one line equals one. */
function wrappedLength(file: readonly string[], from: number, written: readonly string[], position: number): number {
  let [ours, theirs] = [file[from] ?? '', written[position] ?? ''];
  let [length, writtenLength] = [1, 1];
  while (ours !== theirs && length + writtenLength < MOST_WRAPPED_LINES) {
    const next = ours.length < theirs.length ? file[from + length++] : written[position + writtenLength++];
    if (next === undefined) return 0;
    if (theirs.startsWith(ours)) [ours, theirs] = [next, theirs.slice(ours.length)];
    else if (ours.startsWith(theirs)) [ours, theirs] = [ours.slice(theirs.length), next];
    else return 0;
  }
  return ours === theirs && length + writtenLength > 2 ? length : 0;
}

function undone({ key }: ChangedLine, before: string, after: string): string[] {
  const at = (index: number): string => key.slice(0, index) + before + key.slice(index + after.length);
  return [at(key.indexOf(after)), at(key.lastIndexOf(after)), key.split(after).join(before)];
}

function fitsAround([first = '', ...rest]: readonly string[], key: string): boolean {
  if (!key.startsWith(first) || !key.endsWith(rest.at(-1) ?? '')) return false;
  let offset = first.length;
  return rest.every((part) => {
    const index = key.indexOf(part, offset);
    offset = index + part.length;
    return index >= 0;
  });
}
