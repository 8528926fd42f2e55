import { dateTime } from '../../text/dates.ts';
import type { Screen } from './screen.ts';

/** How long ago on a terminal; the full time through a pipe. */
export function when(at: string, { isTerminal }: Screen): string {
  if (!isTerminal) return dateTime(at);
  const minutes = Math.floor((Date.now() - Date.parse(at)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes}m ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h ago`;
  return minutes < 30 * 24 * 60 ? `${Math.floor(minutes / (24 * 60))}d ago` : dateTime(at).slice(0, 10);
}
