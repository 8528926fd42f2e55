import { isFiller } from '../../../evidence/keys.ts';
import type { ChangedLine } from './state.ts';

/**
 * Blank lines and brackets follow the added lines around them. One that closes a block goes with the line above;
 * a blank line between two authors goes to neither.
 */
export function creditFiller(lines: readonly ChangedLine[]): void {
  const isLoose = (line: ChangedLine | undefined): boolean => line !== undefined && line.added && isFiller(line.key);
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    if (!isLoose(lines[start])) continue;
    while (isLoose(lines[end])) end++;
    const [above, below] = [lines[start - 1], lines[end]].map((line) => (line?.added ? line : undefined));
    const leader = above ?? below;
    if (!leader) continue;
    const isDisputed = below !== undefined && below.writer?.session !== leader.writer?.session;
    for (const line of lines.slice(start, end)) {
      if (line.writer || line.mover || (isDisputed && line.key === '')) continue;
      Object.assign(line, { writer: leader.writer, mover: leader.mover, isMoved: leader.isMoved });
    }
  }
}
