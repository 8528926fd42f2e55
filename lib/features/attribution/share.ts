import { percentage, plural } from '../../text/wording.ts';
import type { CommitReport, Share } from './report.ts';

/** A line with no evidence may be anyone's, so it is never called a person's. */
export function shareOfAgents(written: number, all: number, noun: string): string {
  if (written === 0) return `${plural(all, noun)}, unattributed`;
  const share = `Agents wrote ${written} of ${plural(all, noun)}`;
  return written < all ? `${share} (${percentage(written, all)}); ${all - written} unattributed` : share;
}

export function verdict({ sessions, excerpt, added_lines, agent_lines, moved_lines }: CommitReport): string {
  if (sessions.length === 0) return `Unattributed: no recorded session is behind ${excerpt ? 'this' : 'this commit'}.`;
  if (excerpt) return `${shareOfAgents(agent_lines, added_lines, 'line')}.`;
  const moved = moved_lines > 0 ? `; ${plural(moved_lines, 'line')} only moved or reformatted` : '';
  return `${added_lines === 0 ? 'No new lines' : shareOfAgents(agent_lines, added_lines, 'new line')}${moved}.`;
}

export function deeds({ lines, removed, moved, committed }: Share): string {
  return [
    lines > 0 && `wrote ${plural(lines, 'line')}`,
    removed > 0 && `removed ${plural(removed, 'line')}`,
    moved > 0 && plural(moved, 'moved line'),
    committed && 'made the commit',
  ]
    .filter(Boolean)
    .join(', ');
}
