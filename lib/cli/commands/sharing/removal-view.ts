import type { SessionKey } from '../../../model/event.ts';
import type { OldSession } from '../../../features/sharing/clean.ts';
import type { Copy } from '../../../features/sharing/copies.ts';
import type { Forgetting } from '../../../features/sharing/forget.ts';
import type { ScrubResult } from '../../../features/sharing/scrub.ts';
import { dateTime } from '../../../text/dates.ts';
import type { ScrubbedSnapshots } from '../../../snapshots/scrub.ts';
import { oneLine } from '../../../text/printable.ts';
import { plural, someOf } from '../../../text/wording.ts';
import type { Screen } from '../../text/screen.ts';
import { fitted, rowsOf } from './rows.ts';

type NamedCopy = Omit<Copy, 'title'>;

const SHORT = { isTerminal: true, width: 120 };
const WHOLE = { ...SHORT, isTerminal: false };

const MOST_FILES = 10;
const OWN_WORK = 'Rewinds saved copies of your work tree, which may hold your own work.';

const UNREACHABLE = [
  'The old objects stay in .git, unreachable, until git collects them.',
  '`git gc --prune=now` collects all that is unreachable at once.',
];

export function renderScrub({ dry_run, scanned, sessions, snapshots }: ScrubResult, screen: Screen): string {
  const raw = snapshots ? snapshotLines(snapshots, dry_run) : [];
  if (sessions.length === 0)
    return [`Today's rules find nothing more in ${plural(scanned, 'session')}.`, ...raw].join('\n');
  const rows = rowsOf(sessions, ({ records }) => (records > 0 ? plural(records, 'record') : 'history'), screen);
  const count = `${sessions.length} of ${plural(scanned, 'session')}:`;
  if (dry_run) return fitted([`Would rewrite ${count}`, ...rows, ...raw], screen);
  return fitted(
    [
      `Rewrote ${count}`,
      ...rows,
      ...raw,
      'Run `libra push` next, to replace the old text on the remote.',
      ...UNREACHABLE,
    ],
    screen,
  );
}

function snapshotLines({ removed, in_work_tree, in_saved_states }: ScrubbedSnapshots, dryRun: boolean): string[] {
  const named = (paths: readonly string[]): string => `  ${oneLine(someOf(paths, MOST_FILES))}`;
  const verb = dryRun ? 'Would remove' : 'Removed';
  return [
    ...(removed.length > 0 ? [`${verb} from the snapshots the older versions with that text of:`, named(removed)] : []),
    ...(in_work_tree.length > 0
      ? ['The work tree still has the text, so snapshots keep the present version of:', named(in_work_tree)]
      : []),
    ...savedStateLines('The text is also in snapshots of your own work that rewinds saved.', in_saved_states),
    'Snapshots for rewind are raw, so they may hold other secrets. They are never pushed.',
  ];
}

function savedStateLines(reason: string, ids: readonly string[]): string[] {
  return ids.length > 0 ? [reason, `They stay until you run \`libra checkpoint drop ${ids.join(' ')}\`.`] : [];
}

export function forgetStakes({ sessions, copies }: Forgetting): string[] {
  return [...rowsOf(sessions, ({ agent }) => agent, WHOLE), ...copyLines(copies)];
}

export function renderForget(
  {
    sessions,
    copies,
    saved_states,
  }: {
    sessions: readonly SessionKey[];
    copies: readonly NamedCopy[];
    saved_states: readonly string[];
  },
  screen: Screen,
): string {
  return fitted(
    [
      `Forgot ${plural(sessions.length, 'session')}:`,
      ...rowsOf(sessions, ({ agent }) => agent, WHOLE),
      ...copyLines(copies),
      ...savedStateLines(OWN_WORK, saved_states),
      'Run `libra push` to forget on the remote; other clones follow on a pull.',
      ...UNREACHABLE,
      "The agent's own transcript is untouched.",
    ],
    screen,
  );
}

function copyLines(copies: readonly NamedCopy[]): string[] {
  if (copies.length === 0) return [];
  const rows = rowsOf(copies, ({ reason }) => (reason === 'continues' ? 'resumed or forked' : 'shares events'), WHOLE);
  return [`${plural(copies.length, 'other session')} may hold a copy, and will stay unless forgotten too:`, ...rows];
}

export function cleanStakes(old: readonly OldSession[]): string[] {
  const [lost, safe] = [old.filter(({ only_copy }) => only_copy), old.filter(({ only_copy }) => !only_copy)];
  const rows = (sessions: readonly OldSession[]): string[] =>
    rowsOf(sessions, (session) => dayOf(session) + (session.private ? ', private' : ''), SHORT);
  return [
    ...(safe.length > 0 ? [`A remote holds ${plural(safe.length, 'session')}:`, ...rows(safe)] : []),
    ...(lost.length > 0
      ? [
          `This is the only copy of ${plural(lost.length, 'session')}, never pushed in full, which would be lost for good:`,
          ...rows(lost),
          lost.some((session) => session.private)
            ? 'To keep these, add --keep-unpushed. A push leaves out the private ones.'
            : 'To keep these, run `libra push` first or add --keep-unpushed.',
        ]
      : []),
  ];
}

export function renderClean(
  {
    dry_run,
    sessions,
    saved_states,
  }: { dry_run: boolean; sessions: readonly OldSession[]; saved_states: readonly string[] },
  screen: Screen,
): string {
  if (sessions.length === 0) return 'No session is old enough to remove.';
  const count = `${plural(sessions.length, 'session')} from this clone`;
  if (dry_run) return fitted([`Would remove ${count}.`, ...cleanStakes(sessions)], screen);
  const rows = rowsOf(sessions, (session) => dayOf(session) + (session.only_copy ? ', only copy' : ''), screen);
  const lost = sessions.filter(({ only_copy }) => only_copy).length;
  const warning = lost > 0 ? [`That was the only copy of ${plural(lost, 'session')}, never pushed in full.`] : [];
  return fitted(
    [`Removed ${count}:`, ...rows, ...warning, ...savedStateLines(OWN_WORK, saved_states), ...UNREACHABLE],
    screen,
  );
}

const dayOf = ({ last_event_at }: OldSession): string => dateTime(last_event_at).slice(0, 10);
