import type { FirstPush } from '../../../features/sharing/first-push.ts';
import { plural } from '../../../text/wording.ts';
import { placeOf } from './exchange-view.ts';
import { rowsOf } from './rows.ts';

const SHORT = { isTerminal: true, width: 120 };

export function firstPushStakes({ remote, url, sessions }: FirstPush): string[] {
  const [imported, others] = [sessions.filter((one) => one.imported), sessions.filter((one) => !one.imported)];
  const count = plural(imported.length, 'session was', 'sessions were');
  return [
    `This is the first push to ${placeOf(remote, url)}. It would send:`,
    ...rowsOf(others, () => 'recorded', SHORT),
    ...rowsOf(imported, () => 'imported', SHORT),
    ...(imported.length > 0 ? [`${count} imported from an agent's history, and may be from before libra.`] : []),
    'Whoever can read that remote can read these sessions: prompts, replies, commands and their output.',
    '`libra push --dry-run | cat` lists them all, and `libra push ID...` sends only some.',
  ];
}
