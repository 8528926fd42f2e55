import type { TranscriptQuery } from '../../../capture/import/discover.ts';
import type { DueSession, ImportResult } from '../../../capture/import/import.ts';
import { plural } from '../../../text/wording.ts';
import { printable } from '../../../text/printable.ts';
import type { Screen } from '../../text/screen.ts';
import { renderTable, type Column } from '../../text/table.ts';
import { when } from '../../text/time.ts';

const FILES_NAMED = 10;

export function renderImport(
  { imported, unchanged, empty, forgotten, cleaned, failed }: ImportResult,
  query: TranscriptQuery,
): string {
  if (imported + unchanged + forgotten + cleaned === 0)
    return failed.length + empty > 0
      ? `Nothing was imported${empty > 0 ? `; ${nothingSaid(empty)}` : ''}.`
      : nothingFound(query);
  const parts = [
    imported > 0 ? `Imported ${plural(imported, 'session')}` : 'Nothing new',
    unchanged > 0 && `${plural(unchanged, 'session is', 'sessions are')} up to date`,
    empty > 0 && nothingSaid(empty),
    forgotten > 0 && `${plural(forgotten, 'forgotten session stays', 'forgotten sessions stay')} out`,
    cleaned > 0 && `${plural(cleaned, 'cleaned session stays', 'cleaned sessions stay')} out unless named by --path`,
    failed.length > 0 && `${plural(failed.length, 'file')} failed`,
  ];
  const next = imported > 0 ? '\nRead them with `libra session list` or `libra search WORDS`.' : '';
  return `${parts.filter(Boolean).join('; ')}.${next}`;
}

function nothingSaid(sessions: number): string {
  return `${plural(sessions, 'session holds', 'sessions hold')} no conversation`;
}

export function renderPreview(sessions: readonly DueSession[], screen: Screen): string {
  if (sessions.length === 0) return 'Nothing to import.';
  const columns: Column<DueSession>[] = [
    { heading: 'ID', cell: ({ id }) => id },
    { heading: 'AGENT', cell: ({ agent }) => agent },
    { heading: 'CHANGE', cell: ({ change }) => change },
    { heading: 'ACTIVE', cell: ({ modified_at }) => when(modified_at, screen) },
    { heading: 'TRANSCRIPT', cell: ({ paths }) => paths[0] ?? '', elastic: true, rank: 1 },
  ];
  return `Would import ${plural(sessions.length, 'session')}:\n${renderTable(sessions, columns, screen)}`;
}

export function warningsOf({
  failed,
  not_understood = [],
  skipped_lines = 0,
}: Pick<ImportResult, 'failed'> & Partial<ImportResult>): string[] {
  const unnamed = failed.length - FILES_NAMED;
  return [
    ...failed.slice(0, FILES_NAMED).map(({ path, message }) => `cannot import ${path}: ${message}`),
    ...(unnamed > 0 ? [`${plural(unnamed, 'more file')} failed; --json lists them all`] : []),
    ...not_understood.slice(0, FILES_NAMED).map(({ path, message }) => `much of ${path} is not understood: ${message}`),
    ...(skipped_lines > 0 ? [`skipped ${plural(skipped_lines, 'torn or overlong line')}`] : []),
  ];
}

function nothingFound({ path, agent, since }: TranscriptQuery): string {
  if (agent !== undefined || since !== undefined) return 'No transcripts match.';
  if (path !== undefined) return `Found no sessions in ${printable(path)}.`;
  return 'Found no transcripts of this repository. Use --path for ones that were recorded somewhere else.';
}
