import { diffLines } from 'diff';
import type { ToolEdit } from '../../model/tool-view.ts';
import { groupBy } from '../../support/collections.ts';
import { diffLinesOf, type DiffLine, type FileDiff } from '../../text/diff-lines.ts';
import { filesInPatch } from '../../text/diff.ts';

/** Texts that differ in more lines than this are shown as replaced whole, since comparing them takes quadratic time. */
const MAX_EDIT_LINES = 1000;

const BREAK: DiffLine = { sign: '@', text: '@@' };

/** The edits of one tool call. */
export function diffsOfEdits(edits: readonly ToolEdit[]): FileDiff[] {
  return byFile(edits.map(({ path, before = '', after = '' }) => ({ path, lines: compare(before, after) })));
}

/** One diff for each file, whose hunks are the diffs that it had. */
export function byFile(diffs: readonly FileDiff[]): FileDiff[] {
  return Array.from(
    groupBy(diffs, ({ path }) => path),
    ([path, own]) => ({ path, lines: own.flatMap(({ lines }, index) => (index > 0 ? [BREAK, ...lines] : lines)) }),
  );
}

function compare(before: string, after: string): DiffLine[] {
  const changes =
    before && after && diffLines(terminated(before), terminated(after), { maxEditLength: MAX_EDIT_LINES });
  if (!changes) return [...signed('-', before), ...signed('+', after)];
  return changes.flatMap(({ added, removed, value }) => signed(added ? '+' : removed ? '-' : ' ', value));
}

function terminated(text: string): string {
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}

function signed(sign: DiffLine['sign'], text: string): DiffLine[] {
  return terminated(text)
    .split(/\r?\n/)
    .slice(0, -1)
    .map((line) => ({ sign, text: line }));
}

/** The files of a checkpoint's patch. One with no hunks, such as a binary file, shows what git says of it. */
export function diffsOfPatch(patch: string): FileDiff[] {
  return filesInPatch(patch).map(({ path, preamble, hunks }) => {
    const shown = hunks.length > 0 ? hunks.flatMap(({ header, lines }) => [header, ...lines]) : preamble;
    return { path, lines: diffLinesOf(shown) };
  });
}
