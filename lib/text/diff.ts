export interface FilePatch {
  /** Undefined for a new file. */
  readonly oldPath?: string;
  /** For a deleted file, the path that it had. */
  readonly path: string;
  readonly hunks: readonly Hunk[];
}

export interface Hunk {
  /** The number of its first line, after the change. */
  readonly start: number;
  /** Those that start with anything but a space, `+` or `-` are remarks. */
  readonly lines: readonly string[];
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** The text changes in a git diff. One that was cut short gives what is left of it. */
export function parsePatch(text: string): FilePatch[] {
  return `\n${text}`.split('\ndiff --git ').flatMap((section) => {
    const [header = '', ...hunks] = section.split('\n@@ ');
    const [, from = '', to = ''] = /\n--- ([^\n]+)\n\+\+\+ ([^\n]+)/.exec(header) ?? [];
    const oldPath = pathIn(from);
    const path = pathIn(to) ?? oldPath;
    return path === undefined ? [] : { oldPath, path, hunks: hunks.map(parseHunk) };
  });
}

/** One side of a hunk, context included. */
export function sideOf({ lines }: Hunk, side: 'before' | 'after'): string {
  const sign = side === 'before' ? '-' : '+';
  return lines.flatMap((line) => (line[0] === sign || line[0] === ' ' ? line.slice(1) : [])).join('\n');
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

function parseHunk(text: string): Hunk {
  const lines = text.split('\n');
  return { start: Number(/\+(\d+)/.exec(lines.shift() ?? '')?.[1]), lines };
}

function pathIn(name: string): string | undefined {
  return name === '' || name === '/dev/null' ? undefined : unquotePath(name.replace(/\t$/, '')).slice('a/'.length);
}
