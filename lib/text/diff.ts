// Reads unified diffs: git's, and the `*** Begin Patch` dialect that agents' `apply_patch` tools take.

export interface FilePatch {
  /** Undefined for a new file. */
  readonly oldPath?: string;
  /** For a deleted file, the path that it had. */
  readonly path: string;
  /** The lines between the file's first line and its first hunk, such as its mode. */
  readonly preamble: readonly string[];
  readonly hunks: readonly Hunk[];
}

export interface Hunk {
  /** Its `@@` line, which `apply_patch` may leave out. */
  readonly header: string;
  /** The number of its first line after the change; 0 if the patch does not say. */
  readonly start: number;
  /** Those that start with anything but a space, `+` or `-` are remarks. */
  readonly lines: readonly string[];
}

/**
 * What a line of a patch looks like, taken alone. Inside a hunk, an `old-path` or a `new-path` may be a changed line
 * that starts with `--` or `++`. Their `path` is undefined for `/dev/null`.
 */
export type PatchLine =
  | { readonly kind: 'file'; readonly path: string; readonly dialect: 'git' | 'apply_patch'; readonly isNew: boolean }
  | { readonly kind: 'old-path' | 'new-path' | 'move'; readonly path: string | undefined }
  | { readonly kind: 'hunk'; readonly start: number; readonly heading: string }
  | { readonly kind: 'metadata' | 'content' | 'other' };

interface FileDraft extends FilePatch {
  oldPath?: string;
  path: string;
  readonly preamble: string[];
  readonly hunks: (Hunk & { readonly lines: string[] })[];
}

/** Every text in which `readPatchLine` can find a file's name holds one of these, so others need no reading. */
export const FILE_HEADER_MARKS = ['diff --git ', '\n+++ ', ' File: '];

const GIT_HEADER = 'diff --git ';
const APPLY_PATCH_HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/;
const HUNK_HEADER = /^@@(?: -[\d,]+ \+(\d+)(?:,\d+)? @@)?/;
const METADATA = /^(?:\*\*\* (?:Begin Patch|End Patch|End of File)|index [\da-f]+\.\.|(?:new|deleted) file mode )/;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** The files of a patch whose text changes. */
export function parsePatch(text: string): FilePatch[] {
  return filesInPatch(text).filter(({ hunks }) => hunks.length > 0);
}

/** Every file of a patch. A stored one may be redacted or cut short, so the line counts of its hunks are ignored. */
export function filesInPatch(text: string): FilePatch[] {
  const files: FileDraft[] = [];
  let isGit = true;
  for (const line of text.replace(/\n$/, '').split('\n')) {
    const read = readPatchLine(line);
    const file = files.at(-1);
    if (read.kind === 'file') {
      files.push({ oldPath: read.isNew ? undefined : read.path, path: read.path, preamble: [], hunks: [] });
      isGit = read.dialect === 'git';
    } else if (file && (isGit || read.kind !== 'metadata')) addLine(file, line, read, isGit);
  }
  return files;
}

function addLine(file: FileDraft, line: string, read: PatchLine, isGit: boolean): void {
  const hunk = file.hunks.at(-1);
  if (read.kind === 'move') file.path = read.path ?? file.path;
  else if (read.kind === 'hunk') file.hunks.push({ header: line, start: read.start, lines: [] });
  else if (hunk) hunk.lines.push(line);
  else if (!isGit) file.hunks.push({ header: '', start: 0, lines: [line] });
  else {
    if (read.kind === 'old-path') file.oldPath = read.path;
    if (read.kind === 'new-path') file.path = read.path ?? file.oldPath ?? file.path;
    file.preamble.push(line);
  }
}

export function readPatchLine(line: string): PatchLine {
  if (line.startsWith('--- ')) return { kind: 'old-path', path: pathIn(line.slice(4), 'a/') };
  if (line.startsWith('+++ ')) return { kind: 'new-path', path: pathIn(line.slice(4), 'b/') };
  if (/^[-+ \\]/.test(line)) return { kind: 'content' };
  if (line.startsWith(GIT_HEADER)) {
    return { kind: 'file', path: secondPath(line.slice(GIT_HEADER.length)), dialect: 'git', isNew: false };
  }
  const hunk = HUNK_HEADER.exec(line);
  if (hunk) return { kind: 'hunk', start: Number(hunk[1] ?? 0), heading: line.slice(hunk[0].length).trim() };
  const [, action, path = ''] = APPLY_PATCH_HEADER.exec(line) ?? [];
  if (action === 'Move to') return { kind: 'move', path: path.trim() };
  if (action) return { kind: 'file', path: path.trim(), dialect: 'apply_patch', isNew: action === 'Add File' };
  return { kind: METADATA.test(line) ? 'metadata' : 'other' };
}

/** The lines of one side of a hunk, context included. */
export function sideOf({ lines }: Hunk, side: 'before' | 'after'): string[] {
  const sign = side === 'before' ? '-' : '+';
  return lines.flatMap((line) => (line[0] === sign || line[0] === ' ' ? line.slice(1) : []));
}

/** A path as git prints it: in C quotes if it has unusual bytes. */
export function unquotePath(text: string): string {
  if (!text.startsWith('"')) return text;
  const bytes = Buffer.from(text.slice(1, -1))
    .toString('latin1')
    .replaceAll(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

/** The path in `a/OLD b/NEW`. A path may itself hold ` b/`, but unless the file was renamed the halves are as long. */
function secondPath(names: string): string {
  const middle = Math.floor(names.trimEnd().length / 2);
  const halves = [names.slice(0, middle), names.slice(middle + 1)];
  const isRenamed = halves[0]?.replace('a/', 'b/') !== halves[1]?.trimEnd();
  return pathIn(names.slice((isRenamed ? names.search(/ "?b\//) : middle) + 1), 'b/') ?? '';
}

/** A tab ends the name; `diff -u` puts a time after it. */
function pathIn(text: string, prefix: string): string | undefined {
  const path = unquotePath(text.replace(/[\t\r].*/s, ''));
  if (path === '/dev/null') return undefined;
  return path.startsWith(prefix) ? path.slice(prefix.length) : path;
}
