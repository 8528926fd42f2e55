import { plural } from '../../text/wording.ts';

/** A line with no evidence may be anyone's, so it is never called a person's. */
export function shareOfAgents(written: number, all: number, noun: string): string {
  if (written === 0) return `${plural(all, noun)}, unattributed`;
  const share = `Agents wrote ${written} of ${plural(all, noun)}`;
  const percent = Math.floor((100 * written) / all) || '<1';
  return written < all ? `${share} (${percent}%); ${all - written} unattributed` : share;
}
