import type { AutoPushState, Destination } from '../../../features/sharing/auto-push.ts';
import type { Screen } from '../../text/screen.ts';
import { placeOf } from './exchange-view.ts';
import { fitted } from './rows.ts';

const placesOf = ({ remote, urls }: Destination): string => urls.map((url) => placeOf(remote, url)).join(' and ');

export function autoPushStakes(destination: Destination): string[] {
  return [
    `After each turn, every session that begins in this clone from now on would go to ${placesOf(destination)}.`,
    'So would the further turns of a session that is there already. Other sessions stay until you push them.',
    'Whoever can read that remote can read these sessions: prompts, replies, commands and their output.',
  ];
}

export function renderAutoPush(state: AutoPushState, screen: Screen): string {
  if (!state.auto) return 'Sessions now leave this clone only when you push them.';
  const lines = [
    `New sessions now go to ${placesOf(state)} after each turn.`,
    '`libra push` sends the earlier ones, `libra session private ID` keeps one back, and `libra status` shows failures.',
  ];
  return fitted(lines, screen);
}
