import type { Skipped } from '../../../features/sharing/outcome.ts';
import type { PullResult } from '../../../features/sharing/pull.ts';
import type { Moved, PushResult } from '../../../features/sharing/push.ts';
import { stemOf } from '../../../store/layout.ts';
import { groupBy } from '../../../support/collections.ts';
import { plural, someOf } from '../../../text/wording.ts';
import { oneLine } from '../../../text/printable.ts';
import type { Screen } from '../../text/screen.ts';
import { fitted, rowsOf } from './rows.ts';

export const placeOf = (remote: string, url: string): string => oneLine(remote === url ? url : `${remote} (${url})`);
const isPrivate = ({ code }: Skipped): boolean => code === 'private';
const erases = ({ change }: Moved): boolean => change === 'forgotten' || change === 'rewritten';

export function renderPush({ remote, urls, dry_run, sessions, skipped, failed }: PushResult, screen: Screen): string {
  const lines = urls.flatMap((url) => {
    const sent = sessions.filter((session) => session.url === url);
    const place = placeOf(remote, url);
    if (sent.length === 0)
      return failed.length > 0 ? `Nothing was pushed to ${place}.` : `Nothing to push to ${place}.`;
    const rows = rowsOf(sent, ({ change, redacted }) => change + (redacted ? ', redacted' : ''), screen);
    return [`${dry_run ? 'Would push' : 'Pushed'} ${plural(sent.length, 'session')} to ${place}:`, ...rows];
  });
  // A session is skipped once for each URL.
  const kept = new Set(skipped.filter(isPrivate).map(stemOf)).size;
  if (kept > 0) lines.push(`Left out ${plural(kept, 'private session')}.`);
  const redacted = sessions.filter((session) => session.redacted).length;
  if (redacted > 0) {
    const fate = dry_run ? 'would be taken out first' : 'were taken out before anything was sent';
    lines.push(`Today's rules found secrets in ${plural(redacted, 'session')}, which ${fate}.`);
  }
  if (!dry_run && sessions.some(erases)) {
    lines.push('Any old text on the remote is unreachable now, and stays there until the host collects it.');
  }
  return fitted(lines, screen);
}

/** A private session is the user's own choice, so it is worth a warning only if it was named, and so has failed. */
export function pushWarnings({ skipped, failed }: PushResult): string[] {
  return skippedLines([...skipped.filter((session) => !isPrivate(session)), ...failed], 'not pushed');
}

export function renderPull({ remote, url, sessions, held_back, cleaned }: PullResult, screen: Screen): string {
  const place = placeOf(remote, url);
  // What a pull erases is listed whole, however long the rest is.
  const [erased, added] = [sessions.filter(erases), sessions.filter((session) => !erases(session))];
  const whole = { ...screen, isTerminal: false };
  const lines =
    sessions.length === 0
      ? [`Nothing new on ${place}.`]
      : [
          `Pulled ${plural(sessions.length, 'session')} from ${place}:`,
          ...rowsOf(added, ({ change }) => change, screen),
          ...rowsOf(erased, ({ change }) => change, whole),
        ];
  if (held_back.length > 0) {
    lines.push(
      `Held back ${plural(held_back.length, 'tombstone')} that would erase events which were never pushed:`,
      ...rowsOf(held_back, ({ unpushed }) => plural(unpushed, 'event'), whole),
      'These sessions cannot be pushed again. Export what you need, then run `libra session forget ID`.',
    );
  }
  if (cleaned > 0) lines.push(`Left out ${plural(cleaned, 'cleaned session')}; \`libra pull ID\` brings one back.`);
  return fitted(lines, screen);
}

/** One line for each reason, since a remote refuses thousands of refs for the same one. */
export function skippedLines(skipped: readonly Skipped[], verdict: string): string[] {
  return Array.from(
    groupBy(skipped, ({ reason }) => reason),
    ([reason, sessions]) => {
      const ids = sessions.map(({ id }) => id);
      return `${verdict}: ${someOf(ids, 5)}: ${reason}`;
    },
  );
}
