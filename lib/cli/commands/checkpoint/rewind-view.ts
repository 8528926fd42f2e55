import type { Rewind } from '../../../features/checkpoints/rewind/rewind.ts';
import { plural, someOf } from '../../../text/wording.ts';
import { oneLine } from '../../../text/printable.ts';
import type { Screen } from '../../text/screen.ts';

const STYLES = { create: 'green', restore: 'yellow', delete: 'red' } as const;

export function renderRewind({ checkpoint, to, applied, changes, skipped, undo }: Rewind, { paint }: Screen): string {
  const moment = `${to === 'before' ? 'just before ' : ''}checkpoint ${checkpoint}`;
  const rows = [
    ...changes.map(
      ({ path, action, exact }) =>
        `  ${paint(STYLES[action], action.padEnd(7))}  ${oneLine(path)}${exact ? '' : paint('yellow', '  (inexact: its last known state)')}`,
    ),
    ...skipped.map(({ path, message }) => paint('dim', `  ${'skip'.padEnd(7)}  ${oneLine(path)}  (${message})`)),
  ];
  const count = plural(changes.length, 'file');
  const heading = applied
    ? `Rewound to ${moment}, which changed ${count}`
    : `Rewinding to ${moment} would change ${count}`;
  const command = `libra agent checkpoint rewind ${undo ?? checkpoint}${!applied && to === 'before' ? ' --before' : ''} --apply`;
  const next = applied ? `To undo: ${command}` : `Nothing was changed. To do it:\n  ${command}`;
  return [heading + (rows.length > 0 ? ':' : '.'), ...rows, ...(changes.length > 0 ? ['', next] : [])].join('\n');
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
