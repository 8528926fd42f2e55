import { statSync } from 'node:fs';
import type { Agent } from '../../agents/agent.ts';
import type { Finding, InspectOptions } from '../../agents/installer.ts';
import { agents } from '../../agents/registry.ts';
import { catchUp } from '../../capture/catch-up.ts';
import type { Repository } from '../../git/repository.ts';
import type { BadFile } from '../../capture/import/discover.ts';
import { launcherPath } from '../../install/launcher.ts';
import { inspectAgent, type AgentSetup } from '../../install/inspect.ts';
import { coverageOf, type Coverage } from '../../snapshots/coverage.ts';
import { readActivity, type Activity } from '../../store/activity.ts';
import { listJournal, type JournalFile } from '../../store/journal-reader.ts';
import { TraceStore } from '../../store/trace-store.ts';
import { optOutChangedAt, type Scope } from '../../settings/recorded.ts';
import { userPath } from '../../settings/user.ts';
import { noteSettings } from '../../settings/remembered.ts';
import { DAY_MS } from '../../support/durations.ts';
import { openFailures, type OpenFailure } from './failures.ts';
import { settingsNotes, type SettingsNote } from './settings.ts';
import { sharingStatus, type SharingStatus } from './sharing.ts';
import { findUnrecorded, type Gaps } from './unrecorded.ts';

export interface AgentStatus {
  readonly name: string;
  readonly label: string;
  /** `ready` until the first hook runs; `attention` if anything stands in the way, has failed or is being missed. */
  readonly state: 'off' | 'ready' | 'recording' | 'attention';
  readonly enabled: boolean;
  /** Whose hooks record it here: the repository's own, or those of `enable --global`. */
  readonly scopes: readonly Scope[];
  /** This clone ignores its hooks, so its state is `off`. */
  readonly opted_out: boolean;
  /** Whether it has libra's MCP server. */
  readonly mcp: boolean;
  readonly findings: readonly Finding[];
  /** When each kind of hook last ran on this machine. */
  readonly last_events: Readonly<Record<string, string>>;
  readonly unsealed: { readonly events: number; readonly sessions: number };
  readonly failures: readonly OpenFailure[];
  /** The latest first. One with `started_in` ran in that other folder, and changed this repository. */
  readonly missed: readonly { readonly id: string; readonly at: string; readonly started_in?: string }[];
  /** How many of those that ran here came after the latest hook and after `enable`, and so show that capture has stopped. */
  readonly missed_in_a_row: number;
  /** How many sessions from before libra can be imported. */
  readonly history: number;
  /** The transcripts of which much, or all, is in no form that libra knows. */
  readonly not_understood: readonly BadFile[];
}

export interface Status {
  readonly agents: readonly AgentStatus[];
  /** Those of no agent, such as in housekeeping. */
  readonly failures: readonly OpenFailure[];
  readonly settings: readonly SettingsNote[];
  readonly snapshots: Coverage;
  readonly sharing: SharingStatus;
}

export interface Installation {
  readonly agent: Agent;
  readonly inspection: AgentSetup;
}

interface Observed extends Installation {
  readonly activity: Activity;
  /** Unknown for a teammate, whose committed hooks work with no `enable`. */
  readonly enabledAt: number | undefined;
}

const RECENT_MS = DAY_MS;

const timeOf = (milliseconds: number): string => new Date(milliseconds).toISOString();

/** Seals what is waiting, and then tells how capture is going. It reads no session, so it stays quick with many. */
export async function currentStatus(repository: Repository): Promise<Status> {
  using store = new TraceStore(repository);
  noteSettings(repository);
  await catchUp(store, { wait: false });
  return await readStatus(store, await inspectAll(repository, { quick: true }), true);
}

export function inspectAll(repository: Repository, options?: InspectOptions): Promise<Installation[]> {
  return Promise.all(
    agents.map(async (agent) => ({ agent, inspection: await inspectAgent(agent, repository, options) })),
  );
}

export async function readStatus(
  store: TraceStore,
  installations: readonly Installation[],
  quick = false,
): Promise<Status> {
  const { repository } = store;
  const journal = listJournal(repository);
  const observed = installations.map((one) => ({
    ...one,
    activity: readActivity(repository, one.agent.name, journal),
    enabledAt: enabledAtOf(repository, one),
  }));
  const since = new Map(observed.map((one) => [one.agent.name, recordingSince(repository, one)]));
  const unrecorded = await findUnrecorded(store, journal, since, quick);
  const failures = openFailures(repository, journal);
  return {
    agents: observed.map((one) => statusOf(one, journal, failures, unrecorded)),
    failures: failures.filter(({ agent }) => agent === ''),
    settings: settingsNotes(repository),
    snapshots: coverageOf(repository),
    sharing: await sharingStatus(store),
  };
}

/** By the files that `enable` writes. */
function enabledAtOf(repository: Repository, { agent, inspection }: Installation): number | undefined {
  const files = { project: launcherPath(repository), user: userPath(repository.env, 'global', agent.name) };
  const times = inspection.scopes.flatMap((scope) => statSync(files[scope], { throwIfNoEntry: false })?.mtimeMs ?? []);
  return times.length > 0 ? Math.max(...times) : undefined;
}

function recordingSince(repository: Repository, { inspection, activity, enabledAt }: Observed): number {
  if (inspection.optedOut) return Infinity;
  return Math.max(optOutChangedAt(repository), Math.min(activity.first ?? Infinity, enabledAt ?? Infinity));
}

function statusOf(
  { agent: { name, label }, inspection, activity, enabledAt = 0 }: Observed,
  journal: readonly JournalFile[],
  allFailures: readonly OpenFailure[],
  unrecorded: Gaps,
): AgentStatus {
  const { enabled, scopes, optedOut, mcp = false, findings } = inspection;
  const isOwn = ({ agent }: { readonly agent: string }): boolean => agent === name;
  const unsealed = journal.filter(({ session }) => session.agent === name);
  const [failures, missed] = [allFailures.filter(isOwn), unrecorded.missed.filter(isOwn)];
  const workedAt = enabled ? Math.max(enabledAt, ...Object.values(activity.latest)) : Infinity;
  const inARow = missed.filter(({ modifiedAt, visit }) => !visit && modifiedAt > workedAt).length;
  const lacksVisit = missed.some(({ visit }) => visit);
  const misread = unrecorded.misread.filter(isOwn);
  const needsAttention =
    (enabled && (lacksVisit || misread.some(isRecent))) || findings.length > 0 || failures.length > 0 || inARow > 0;
  const working = activity.first === undefined ? 'ready' : 'recording';
  return {
    name,
    label,
    state: needsAttention ? 'attention' : enabled ? working : 'off',
    enabled,
    scopes,
    opted_out: optedOut,
    mcp,
    findings,
    last_events: Object.fromEntries(Object.entries(activity.latest).map(([verb, at]) => [verb, timeOf(at)])),
    unsealed: { events: unsealed.length, sessions: new Set(unsealed.map(({ session }) => session.id)).size },
    failures,
    missed: missed.map(({ id, modifiedAt, visit }) => ({
      id,
      at: timeOf(modifiedAt),
      ...(visit && { started_in: visit.startedIn }),
    })),
    missed_in_a_row: inARow,
    not_understood: misread.map(({ path, message }) => ({ path, message })),
    history: optedOut ? 0 : unrecorded.history.filter(isOwn).length,
  };
}

/** An old transcript that is not understood says nothing about what is being recorded now. */
function isRecent({ path }: BadFile): boolean {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < RECENT_MS;
}
