import type { Repository } from '../../../git/repository.ts';
import type { OpenFailure } from '../../../features/health/failures.ts';
import type { SharingStatus } from '../../../features/health/sharing.ts';
import type { AgentStatus, Status } from '../../../features/health/status.ts';
import { shortPath } from '../../../install/short-path.ts';
import type { Coverage } from '../../../snapshots/coverage.ts';
import { oneLine } from '../../../text/printable.ts';
import { plural } from '../../../text/wording.ts';
import type { Screen, Style } from '../../text/screen.ts';
import { when } from '../../text/time.ts';
import { labelled } from '../../text/labelled.ts';

type Row = readonly [label: string, text: string];

const STATES: Record<AgentStatus['state'] | 'opted-out', readonly [Style, string]> = {
  recording: ['green', 'recording'],
  ready: ['green', 'enabled; no hook has run yet'],
  attention: ['red', 'needs attention'],
  'opted-out': ['dim', 'opted out'],
  off: ['dim', 'not enabled'],
};
const LABEL_WIDTH = 'subagent-start'.length;
const MOST_FAILURES = 3;
const MOST_FILES = 5;

export function renderStatus(
  { agents, failures, settings, snapshots, sharing }: Status,
  repository: Repository,
  screen: Screen,
): string {
  const block = (heading: string, rows: readonly Row[]): string =>
    [heading, ...rows.flatMap(([label, text]) => labelled(`  ${label.padEnd(LABEL_WIDTH)}`, text, screen))].join('\n');
  const sections = agents.map((agent) => ({ agent, rows: rowsOf(agent, repository, screen) }));
  const quiet = sections.filter(({ agent, rows }) => agent.state === 'off' && rows.length === 0);
  const unused = quiet.filter(({ agent }) => !agent.opted_out);
  const blocks = sections
    .filter((section) => !quiet.includes(section))
    .map(({ agent, rows }) =>
      block(
        `${screen.paint('bold', agent.label)}: ${screen.paint(...STATES[agent.opted_out ? 'opted-out' : agent.state])}`,
        rows,
      ),
    );
  const [rewindRows, pushRows] = [coverageRows(snapshots), sharingRows(sharing, screen)];
  return [
    ...blocks,
    failures.length > 0 && block(screen.paint('bold', 'Housekeeping'), failureRows(failures, screen)),
    settings.length > 0 &&
      block(
        screen.paint('bold', 'Settings'),
        settings.map(({ code, message }) => [code.replace('-', ' '), message]),
      ),
    rewindRows.length > 0 && block(screen.paint('bold', 'Rewind'), rewindRows),
    pushRows.length > 0 && block(screen.paint('bold', 'Sharing'), pushRows),
    optOutLine(agents),
    unused.length > 0 && screen.paint('dim', `Not enabled: ${unused.map(({ agent }) => agent.label).join(', ')}`),
    whatNext(agents, failures).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function optOutLine(agents: readonly AgentStatus[]): string | false {
  const out = agents.filter(({ opted_out }) => opted_out).map(({ label }) => label);
  const what = out.length === agents.length ? 'recording' : `recording ${out.join(', ')}`;
  return out.length > 0 && `This clone has opted out of ${what}. \`libra enable --local\` opts in again.`;
}

function rowsOf(agent: AgentStatus, repository: Repository, screen: Screen): Row[] {
  const { findings, last_events, unsealed, failures, missed, history, not_understood } = agent;
  const rows: Row[] = findings.map(({ kind, file, message }) => [
    kind === 'mcp' ? 'mcp' : 'hooks',
    `${shortPath(file, repository)}: ${message}`,
  ]);
  if (agent.enabled && findings.every(({ kind }) => kind === 'mcp'))
    rows.unshift(['hooks', agent.scopes.includes('user') ? 'in place, user-wide' : 'in place']);
  if (agent.mcp) rows.push(['mcp', 'registered']);
  rows.push(...Object.entries(last_events).map(([verb, at]): Row => [verb, when(at, screen)]));
  if (unsealed.events > 0)
    rows.push(['unsealed', `${plural(unsealed.events, 'event')} of ${plural(unsealed.sessions, 'session')}`]);
  rows.push(...failureRows(failures, screen));
  const [latest] = missed;
  if (latest) {
    const from = latest.started_in === undefined ? '' : `, started in ${oneLine(latest.started_in)}`;
    rows.push(['missed', `${plural(missed.length, 'session')}, last ${latest.id} (${when(latest.at, screen)})${from}`]);
  }
  const [misread, ...more] = not_understood;
  if (misread) {
    const others = more.length > 0 ? ` (and ${plural(more.length, 'more transcript')})` : '';
    rows.push(['not understood', `${shortPath(misread.path, repository)}: ${misread.message}${others}`]);
  }
  if (history > 0) rows.push(['not imported', plural(history, 'earlier session')]);
  return rows;
}

function coverageRows({ uncovered, uncovered_files, saved_states }: Coverage): Row[] {
  const rows: Row[] = [];
  const names = oneLine(uncovered_files.slice(0, MOST_FILES).join(', ')) + (uncovered > MOST_FILES ? ', …' : '');
  if (uncovered > 0)
    rows.push(['not covered', `${plural(uncovered, 'file')}, too large, too many or unreadable to save: ${names}`]);
  if (saved_states > 0)
    rows.push(['saved', `${plural(saved_states, 'state')} from before rewinds, kept until \`libra checkpoint drop\``]);
  return rows;
}

function sharingRows({ unpushed, private: kept, auto, failure }: SharingStatus, screen: Screen): Row[] {
  const rows: Row[] = [];
  if (unpushed > 0) rows.push(['unpushed', plural(unpushed, 'session')]);
  if (kept > 0) rows.push(['private', plural(kept, 'session')]);
  if (auto) rows.push(['automatic push', oneLine(`to ${auto.remote} (${auto.urls.join(', ')})`)]);
  if (failure) rows.push(['failed', `${when(failure.at, screen)}: ${oneLine(failure.message)}`], ['', failure.hint]);
  return rows;
}

function failureRows(failures: readonly OpenFailure[], screen: Screen): Row[] {
  const rows = failures.slice(0, MOST_FAILURES).map(({ step, at, count, message }): Row => {
    return ['failed', `${step} (${count > 1 ? `${count} times, last ` : ''}${when(at, screen)}): ${message}`];
  });
  return failures.length > MOST_FAILURES ? [...rows, ['', `and ${failures.length - MOST_FAILURES} more`]] : rows;
}

function whatNext(agents: readonly AgentStatus[], failures: readonly OpenFailure[]): string[] {
  const steps = [
    agents.every(({ state, opted_out }) => state === 'off' && !opted_out) && '`libra enable` starts recording.',
    (failures.length > 0 || agents.some(({ state }) => state === 'attention')) &&
      '`libra doctor --repair` mends what it can, and says what is left.',
    agents.some(({ missed }) => missed.length > 0)
      ? "`libra import` gets missed sessions back from the agent's transcripts."
      : agents.some(({ history }) => history > 0) && '`libra import` brings in the earlier sessions.',
  ];
  return steps.filter((step) => step !== false);
}
