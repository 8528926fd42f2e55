import type { Marking } from '../../../features/sharing/private.ts';
import { oneLine } from '../../../text/printable.ts';
import { plural } from '../../../text/wording.ts';
import type { Screen } from '../../text/screen.ts';
import { fitted, rowsOf } from './rows.ts';

export function renderMarking({ id, marked, pushed, copies }: Marking, screen: Screen): string {
  const name = oneLine(id);
  if (marked === null) return fitted([`Session ${name} is not private, and goes with the next push.`], screen);
  const lines = [
    marked === id
      ? `Session ${name} is private: no push sends it.`
      : `Session ${name} stays private, as a fork or continuation of ${oneLine(marked)}.`,
  ];
  if (copies.length > 0) {
    lines.push(`It keeps back ${plural(copies.length, 'fork or continuation', 'forks or continuations')} too:`);
    lines.push(...rowsOf(copies, (copy) => (copy.pushed ? 'already pushed' : ''), screen));
  }
  if (pushed)
    lines.push(
      `It was already pushed, and what the remote has stays there. To erase it, here as well, run \`libra session forget ${name}\` and push.`,
    );
  return fitted(lines, screen);
}
