// A diff as it is shown.

export interface DiffLine {
  /** `@` marks a break between hunks, or a remark. */
  readonly sign: '+' | '-' | ' ' | '@';
  readonly text: string;
}

export interface FileDiff {
  readonly path: string;
  readonly lines: DiffLine[];
}

export function diffLinesOf(lines: readonly string[]): DiffLine[] {
  return lines.map((whole) => {
    const line = whole.replace(/\r$/, '');
    const sign = line.charAt(0);
    return sign === '+' || sign === '-' || sign === ' ' ? { sign, text: line.slice(1) } : { sign: '@', text: line };
  });
}

export function countLines(diffs: readonly FileDiff[], sign: '+' | '-'): number {
  return diffs.reduce((sum, { lines }) => sum + lines.filter((line) => line.sign === sign).length, 0);
}
