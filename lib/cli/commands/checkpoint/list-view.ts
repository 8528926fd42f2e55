import type { CheckpointList, ListedCheckpoint } from '../../../features/checkpoints/list.ts';
import type { Sessions } from '../../../sessions/sessions.ts';
import type { Screen } from '../../text/screen.ts';
import { renderTable } from '../../text/table.ts';
import { when } from '../../text/time.ts';

const NOTHING_YET = [
  'No checkpoints yet.',
  'Each turn that is recorded here gets one. Imported sessions have none.',
].join('\n');

export function renderCheckpointList({ checkpoints }: CheckpointList, sessions: Sessions, screen: Screen): string {
  if (checkpoints.length === 0) return NOTHING_YET;
  const idLength = screen.isTerminal
    ? sessions.idLength(checkpoints.flatMap(({ session_id }) => session_id ?? []))
    : undefined;
  return renderTable<ListedCheckpoint>(
    checkpoints,
    [
      { heading: 'ID', cell: ({ id }) => id, style: 'yellow' },
      { heading: 'WHEN', cell: ({ at }) => when(at, screen) },
      { heading: 'SESSION', cell: ({ session_id }) => session_id?.slice(0, idLength) ?? '-', rank: 2 },
      { heading: 'TURN', cell: ({ turn }) => String(turn ?? '-'), align: 'right', rank: 3 },
      { heading: 'FILES', cell: ({ files, more_files }) => String(files.length + more_files), align: 'right' },
      { heading: 'REWIND', cell: ({ rewind }) => rewind, style: 'dim', rank: 1 },
      { heading: 'PROMPT', cell: ({ title, undone }) => (undone ? `(undone) ${title}` : title), elastic: true },
    ],
    screen,
  );
}
