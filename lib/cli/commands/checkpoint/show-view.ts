import type { Prospect } from '../../../features/checkpoints/prospects.ts';
import type { CheckpointDetail } from '../../../features/checkpoints/read.ts';
import { dateTime } from '../../../text/dates.ts';
import { plural } from '../../../text/wording.ts';
import { oneLine, printable } from '../../../text/printable.ts';
import type { Screen } from '../../text/screen.ts';

type Shown = Pick<CheckpointDetail, 'checkpoint' | 'prompt' | 'reply'>;

const CANNOT: Partial<Record<Prospect, string>> = {
  no: 'It cannot be rewound to: its snapshots are not in this clone, or are damaged.',
  elsewhere: 'It was taken in another worktree, and can be rewound to there.',
};

export function renderCheckpoint({ checkpoint, prompt, reply }: Shown, { paint }: Screen): string {
  const { id, session_id, agent, turn, at, title, files, more_files, rewind, undone } = checkpoint;
  const inexact = new Set(checkpoint.inexact);
  const section = (heading: string, lines: readonly string[]): string =>
    [paint('bold', heading), ...lines.map((line) => `  ${line}`.trimEnd())].join('\n');
  const quote = (heading: string, text: string | null): string[] =>
    text ? [section(heading, printable(text).trim().split('\n'))] : [];
  const names = files.map((path) => oneLine(path) + (inexact.has(path) ? paint('yellow', '  (inexact)') : ''));
  const next = [
    ...(session_id === null ? [] : [`libra checkpoint diff ${id}`]),
    CANNOT[rewind] ?? `libra checkpoint rewind ${id}`,
  ];
  return [
    `${paint('yellow', `checkpoint ${id}`)}  ${dateTime(at)}\n${oneLine(session_id === null ? title : `Turn ${turn} of ${agent} session ${session_id}${undone ? ', undone' : ''}`)}`,
    ...quote('Prompt', prompt),
    ...quote('Reply', reply),
    section(`${plural(files.length + more_files, 'file')} changed`, [
      ...names,
      ...(more_files > 0 ? [`and ${more_files} more`] : []),
    ]),
    next.map((line) => paint('dim', line)).join('\n'),
  ].join('\n\n');
}
