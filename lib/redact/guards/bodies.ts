import type { Guard } from '../../model/event.ts';
import { FILE_HEADER_MARKS, readPatchLine, type PatchLine } from '../../text/diff.ts';
import { endOf, GUTTER, lazy, lineEnd, matchAt } from '../matching.ts';
import type { Span } from '../spans.ts';
import { undecorated } from './decorations.ts';
import type { GuardFor } from './paths.ts';

/** What `head` and `tail` print before each of several files. */
const HEAD_BANNER = /^==> ([^\t"]{1,500}?)(?: <==)?\r?$/;
/** What `diff -r` prints before the changes of each pair of files. */
const PAIR_BANNER =
  /diff (?:-\S{1,100} ){1,20}(?:"([^"\n]{1,500})"|(\S{1,500})) (?:"([^"\n]{1,500})"|(\S{1,500}))\r?\n(?=[\d,]{1,15}[acd]\d|\*\*\* )/y;
const HEADER_MARKS = [...FILE_HEADER_MARKS, '==> ', 'diff -'];

/** A line of grep's output. */
const NAMED_LINE = /(?:[A-Z]:(?=\\))?[^\s:"'=(]{1,300}?(?:(?=:)|(?=-\d{1,7}-))/y;
/** One space after the colon starts a message about the file; more are the line's indentation. */
const AFTER_NAME = /:(?:\d{1,7}:){1,2}|-\d{1,7}-|:(?! [^ ]|[\r\n]|$)/y;
/** A line of `rg --json`. */
const FOUND_AS_JSON = /\{"type":"(?:match|context)","data":\{"path":\{"text":"([^"\n]{1,500})"\},/y;
/** With `--heading`, a search names a file once, above its numbered lines. */
const SEARCH_HEADING = /([^\s:]{1,300})\r?\n(?=\d{1,7}[:-])/y;
const UNDER_HEADING = /\d{1,7}[:-]|--\r?\n/y;

/** Lines with no sign that belong to a diff. `--word-diff=porcelain` prints a tilde for each line break. */
const WITHIN_DIFF = /^(?:~?\r?$|@|\*\*\* )/;
const NEXT_COMMIT = /^[|*\\/ ]*commit [\da-f]{7}/;

/**
 * Finds what guarded files lose in `text`. `guard` applies to every line that does not name a file of its own, as
 * the lines of a diff or of grep's output do.
 */
export function findGuardedLines(text: string, guard: Guard | undefined, guardFor: GuardFor, found: Span[]): void {
  scanLines(text, guard, guardFor, found, false);
  // Both readings count, so that a file's own text cannot end its guard by looking like a decoration.
  const plain = undecorated(text);
  if (!plain) return;
  const spans: Span[] = [];
  scanLines(plain.text, guard, guardFor, spans, plain.mayDiffWords);
  for (const span of spans) found.push(plain.locate(span));
}

/** Nothing shows where a diff of words ends, so a guarded file's goes on until the next file or commit. */
function scanLines(
  text: string,
  guard: Guard | undefined,
  guardFor: GuardFor,
  found: Span[],
  mayDiffWords: boolean,
): void {
  const hasHeaders = HEADER_MARKS.some((mark) => text.includes(mark));
  let section: { guard: Guard | undefined; isDiff: boolean } | undefined;
  let heading: Guard | undefined;
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = lineEnd(text, start);
    if (hasHeaders) {
      const line = text.slice(start, end);
      const read = readPatchLine(line);
      const path = read.kind === 'file' || read.kind === 'new-path' ? read.path : HEAD_BANNER.exec(line)?.[1];
      // A diff in the middle of a guarded file is that file's content, so its headers start no section.
      if (path && (!guard || start === 0 || section || text.startsWith('*** Begin Patch'))) {
        section = { guard: guardFor(path), isDiff: read.kind !== 'other' };
        continue;
      }
      const pair = guard ? undefined : matchAt(PAIR_BANNER, text, start)?.slice(1).filter(Boolean);
      if (pair) {
        const ofPair = pair.map(guardFor).find(Boolean);
        section = ofPair && { guard: ofPair, isDiff: false };
        continue;
      }
      if (holdsNoContent(read, text.startsWith('+++ ', end + 1)) && (section || start === 0)) continue;
      if (section?.isDiff && read.kind === 'other') {
        const goesOn = mayDiffWords && section.guard ? !NEXT_COMMIT.test(line) : WITHIN_DIFF.test(line);
        if (!goesOn) section = undefined;
      }
    }
    const mayName = !section && guard !== 'never-record';
    if (heading && !matchAt(UNDER_HEADING, text, start)) heading = undefined;
    const named = mayName ? namedLine(text, start, guardFor) : undefined;
    const applied = section ? section.guard : (heading ?? named?.guard ?? guard);
    if (mayName) heading ??= headingAt(text, start, guardFor);
    const from = named && named.guard === applied ? named.from : start;
    if (applied === 'never-record') dropLine(from, end, found);
    else if (applied) dropValues(text.slice(from, end), from, found, applied === 'credential-lines');
  }
}

/** A hunk's heading is a line of the file, and so is a removed `-- comment`, which looks like an old path. */
function holdsNoContent(line: PatchLine, precedesNewPath: boolean): boolean {
  if (line.kind === 'old-path') return precedesNewPath;
  return line.kind === 'hunk' ? line.heading === '' : line.kind !== 'content' && line.kind !== 'other';
}

/** `git grep` may put a revision before the file's name. */
function namedLine(text: string, start: number, guardFor: GuardFor): { guard: Guard; from: number } | undefined {
  const json = matchAt(FOUND_AS_JSON, text, start);
  // Its values cannot be told from the escapes around them, so even a credential file's line goes whole.
  if (json?.[1]) return guardFor(json[1]) && { guard: 'never-record', from: endOf(json) };
  for (let at = start, names = 0; names < 2; names++) {
    const name = matchAt(NAMED_LINE, text, at);
    const rest = name && matchAt(AFTER_NAME, text, endOf(name));
    if (!rest) break;
    const guard = isFileName(name[0]) && guardFor(name[0]);
    if (guard) return { guard, from: endOf(rest) };
    if (rest[0] !== ':') break;
    at = endOf(rest);
  }
  return undefined;
}

function headingAt(text: string, start: number, guardFor: GuardFor): Guard | undefined {
  const name = matchAt(SEARCH_HEADING, text, start)?.[1];
  return name && isFileName(name) ? guardFor(name) : undefined;
}

/** A dot or a slash tells it from a label. */
function isFileName(word: string): boolean {
  return /[./\\]/.test(word);
}

/** Lines that follow each other get one marker. */
function dropLine(start: number, end: number, found: Span[]): void {
  const last = found.at(-1);
  const continues = last?.rule === 'never-record' && last.end === start - 1;
  if (continues) found.pop();
  found.push({ start: continues ? last.start : start, end, rule: 'never-record' });
}

/** What `git blame` and a plain `diff` put before a line. */
const BLAME_OR_OLD_SIDE = String.raw`\^?[\da-f]{6,64}\s.{0,300}?\d\)|< `;

const lineShapes = lazy(() => ({
  gutter: new RegExp(String.raw`^(?:${BLAME_OR_OLD_SIDE}|${GUTTER})[ \t]*`),
  entry:
    /^(?:[#;] ?|- )?(?:export |set )?(?:"[^"]{1,200}"|\/\/\S{1,200}?:\w+|[\w.@[\]-]{1,200}(?::[\w.-]{1,200}(?=: ))?)[ \t]*(?:=(?!=?$)|:(?=[ \t"]))[ \t]*/,
  inline:
    /\b\w{1,100}=("[^"]*"|'[^']*'|[^\s"']+)|"[\w.-]{1,100}": ?("[^"]*")|\b(?:echo|printf) (?:-n )?("[^"=]*"|'[^'=]*'|[^\s"'=]+) ?>|\bpassword (\S+)$|^[\w.-]{1,100} {3,}(?!-+$)(\S{8,})$/dg,
}));

/** In a credential file, names, sections and comments stay, and values go. Among other output, only `NAME=value` does. */
function dropValues(line: string, offset: number, found: Span[], isMixed: boolean): void {
  const { gutter, entry, inline } = lineShapes();
  const take = (start: number, value: string): void => {
    const quoted = /^(["'])(.*)\1[,;]?$/.exec(value)?.[2];
    const inner = quoted ?? value;
    const from = offset + start + (quoted === undefined ? 0 : 1);
    if (/[A-Za-z\d\xc0-\uffff]/.test(inner))
      found.push({ start: from, end: from + inner.length, rule: 'credential-file' });
  };
  const start = gutter.exec(line)?.[0].length ?? 0;
  const content = line.slice(start).trimEnd();
  const name = entry.exec(content)?.[0];
  if (isMixed && !name?.trimEnd().endsWith('=')) return;
  if (name && !isMessage(name, content)) take(start + name.length, content.slice(name.length));
  else if (/^[^\s#[<]\S*$/.test(content) && !/^(?:-----|EOF$|["\w.-]+:$|\w{1,19}=$|[A-Z\d_]+=$)/.test(content))
    take(start, content);
  else
    for (const match of content.matchAll(inline))
      take(start + (match.indices?.findLast(Boolean)?.[0] ?? 0), match.findLast(Boolean) ?? '');
}

/** As in "cat: .env: No such file or directory", or a comment such as "# Note: …". */
function isMessage(name: string, content: string): boolean {
  return name.trimEnd().endsWith(':') && !name.includes('"') && content.slice(name.length).split(' ', 5).length > 4;
}
