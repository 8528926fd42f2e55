import type { Change, Outcome } from '../../../features/checkpoints/rewind/carry-out.ts';
import type { Revert } from '../../../features/checkpoints/rewind/revert.ts';
import type { Rewind } from '../../../features/checkpoints/rewind/rewind.ts';
import { quoteWord } from '../../../text/quoting.ts';
import { plural, someOf } from '../../../text/wording.ts';
import { oneLine } from '../../../text/printable.ts';
import type { Screen } from '../../text/screen.ts';

const STYLES = { create: 'green', restore: 'yellow', delete: 'red' } as const;
const MADE_BY = {
  'turn-and-others': 'also changed since this turn',
  'other-turn': "not this turn's: another turn changed it",
  'no-turn': "not this turn's: no recorded turn changed it",
} as const;

/** `paths` are as the user typed them. */
export function renderRewind(rewind: Rewind, paths: readonly string[], screen: Screen): string {
  const { checkpoint, to, applied } = rewind;
  const moment = `${to === 'before' ? 'just before ' : ''}checkpoint ${checkpoint}`;
  const heading = applied ? `Rewound to ${moment}, which changed` : `Rewinding to ${moment} would change`;
  const only = paths.length > 0 ? ['--', ...paths.map(quoteWord)] : [];
  const command = ['rewind', checkpoint, ...(to === 'before' ? ['--before'] : []), '--apply', ...only].join(' ');
  return renderOutcome(rewind, heading, command, screen);
}

export function renderRevert(revert: Revert, screen: Screen): string {
  const { checkpoint, applied } = revert;
  const heading = applied
    ? `Reverted checkpoint ${checkpoint}, which changed`
    : `Reverting checkpoint ${checkpoint} would change`;
  return renderOutcome(revert, heading, `revert ${checkpoint} --apply`, screen);
}

function renderOutcome({ changes, skipped, undo }: Outcome, heading: string, command: string, screen: Screen): string {
  const rows = [
    ...changes.map((change) => changeRow(change, screen)),
    ...skipped.map(({ path, message }) => screen.paint('dim', `  ${'skip'.padEnd(7)}  ${oneLine(path)}  (${message})`)),
  ];
  const next = undo
    ? `To undo: libra checkpoint rewind ${undo} --apply`
    : `Nothing was changed. To do it:\n  libra checkpoint ${command}`;
  const first = `${heading} ${plural(changes.length, 'file')}${rows.length > 0 ? ':' : '.'}`;
  return [first, ...rows, ...(changes.length > 0 ? ['', next] : [])].join('\n');
}

function changeRow({ path, action, exact, made_by, merged }: Change, { paint }: Screen): string {
  const remarks = [
    made_by && MADE_BY[made_by],
    merged && "merged: later changes that are not this turn's stay",
    path.endsWith('/') && 'permissions',
    !exact && 'inexact: its last known state',
  ].filter(Boolean);
  const remark = remarks.length > 0 ? paint('yellow', `  (${remarks.join('; ')})`) : '';
  return `  ${paint(STYLES[action], action.padEnd(7))}  ${oneLine(path)}${remark}`;
}

export function warningsOf({ head, skipped, inexact, inexact_folders }: Rewind): string[] {
  const short = (commit: string | null): string => commit?.slice(0, 8) ?? 'no commit';
  return [
    head.moved &&
      `HEAD has moved since, from ${short(head.recorded)} to ${short(head.current)}. It stays there, so git will show the difference as uncommitted changes.`,
    skipped.length > 0 &&
      `${plural(skipped.length, 'file differs', 'files differ')} from the checkpoint and cannot be rewound.`,
    inexact.length > 0 && `changed between the hook and its snapshot, and so not known exactly: ${someOf(inexact, 10)}`,
    inexact.length === 0 &&
      inexact_folders.length > 0 &&
      `a file may have been removed between the hook and its snapshot, in: ${someOf(inexact_folders, 10)}`,
  ].filter((warning) => warning !== false);
}
