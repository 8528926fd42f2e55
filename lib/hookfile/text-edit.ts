/** Edits that can be undone to the byte, whatever the file's line endings and however it ends. */

export const BOM = '\ufeff';

export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(BOM.length) : text;
}

export function lineEnding(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}

export function splice(text: string, start: number, end: number, inserted = ''): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** Adds lines at the end, `gap` line breaks after what is there. */
export function appendLines(text: string, lines: readonly string[], gap: number): string {
  const ending = /\r?\n$/.exec(text)?.[0];
  const eol = ending ?? lineEnding(text);
  if (text === '' || text === BOM) return text + lines.join(eol) + eol;
  const end = text.length - (ending?.length ?? 0);
  return splice(text, end, end, eol.repeat(gap) + lines.join(eol));
}

/** The reverse of `appendLines`, for lines that may have been followed by others since. */
export function removeLines(text: string, start: number, end: number, gap: number): string {
  const [head, tail] = [text.slice(0, start), text.slice(end)];
  const breaks = `(?:\\r?\\n){0,${gap}}`;
  if (head === '' || head === BOM) return head + tail.replace(new RegExp(`^${breaks}`), '');
  return head.replace(new RegExp(`${breaks}$`), '') + tail;
}

/** `line 3, column 7` */
export function placeOf(text: string, offset: number): string {
  const lines = withoutBom(text.slice(0, offset)).split('\n');
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}
