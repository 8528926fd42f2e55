import { setTimeout as sleep } from 'node:timers/promises';
import { catchUp } from '../../capture/catch-up.ts';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { savePushFailure } from '../../store/auto-push.ts';
import { refOf, stemOf } from '../../store/layout.ts';
import { TraceStore, type SessionRef } from '../../store/trace-store.ts';
import { describeOutgoing, hasPushedTo, type FirstPush } from './first-push.ts';
import { dropOldText } from './old-text.ts';
import { mapSessions, retryIfMoved, isSkipped, skip, skipFor, type Skipped } from './outcome.ts';
import { prepare, type Change, type PreparedPush } from './prepare.ts';
import { findPrivate } from './private.ts';
import { Connection } from './remote/connection.ts';
import { fetchTheirs } from './remote/fetch.ts';
import { hasTips, RemoteTips } from './remote/tips.ts';
import { withoutCredentials } from '../../text/address.ts';
import { pinRemote } from './remote/pin.ts';
import { findRemotes, type RemoteChoice, type Remotes } from './remote/remote.ts';
import { send } from './remote/send.ts';
import { chosenIn, compareRefs, type RefComparison } from './remote/comparison.ts';
import { RedactionRules } from './text/rules.ts';
import { findScrubbedRelatives } from './scrubbed-relatives.ts';
import { selectForPush, type PushCandidate, type PushScope } from './select.ts';

export interface ExchangeOptions extends RemoteChoice {
  /** All sessions if there are none. */
  readonly ids?: readonly string[];
  /** Someone is there to type a password. */
  readonly canPrompt?: boolean;
  readonly onProgress?: (message: string) => void;
}

export interface PushOptions extends ExchangeOptions {
  /** The sessions to send, in place of all, beside those that `ids` names. */
  readonly only?: readonly SessionKey[];
  readonly dryRun?: boolean;
  /** Called before anything goes to an address that this clone has never pushed to. It throws to stop the push. */
  readonly approveFirst?: (first: FirstPush) => Promise<void>;
}

export interface Moved extends SessionKey {
  readonly change: Change;
  readonly title: string;
}

export interface Pushed extends Moved {
  readonly url: string;
  /** The rescan found a secret, so the session was scrubbed here before it was sent. */
  readonly redacted: boolean;
}

export interface PushResult {
  readonly remote: string;
  readonly urls: string[];
  readonly dry_run: boolean;
  readonly sessions: Pushed[];
  /** Left out on purpose, which is no failure of the push. */
  readonly skipped: Skipped[];
  /** These should have gone and did not. */
  readonly failed: Skipped[];
}

interface PushJob {
  readonly store: TraceStore;
  readonly connection: Connection;
  readonly options: PushOptions;
  readonly result: PushResult;
  /** The stems of the sessions that a rescan has scrubbed, in any round. */
  readonly redacted: Set<string>;
}

/** Each round but the last may lose a race with another clone's push. */
const ROUNDS = 8;
const LOST_RACE = /cannot lock|failed to (?:lock|update ref)|stale info|fetch first|did not send/;

/** Sends sessions to the trace remote. It fetches only those that have changed on both sides. */
export async function push(repository: Repository, options: PushOptions): Promise<PushResult> {
  return pushTo(repository, await findRemotes(repository, options, 'push'), options);
}

export async function pushTo(repository: Repository, remotes: Remotes, options: PushOptions): Promise<PushResult> {
  using store = new TraceStore(repository);
  const result: PushResult = {
    remote: remotes[0].name,
    urls: remotes.map(({ url }) => withoutCredentials(url)),
    dry_run: options.dryRun ?? false,
    sessions: [],
    skipped: [],
    failed: [],
  };
  for (const remote of remotes) {
    const connection = new Connection(repository, remote, options.canPrompt ?? false);
    await pushInRounds({ store, connection, options, result, redacted: new Set() });
    const isTraceRemoteInUse = options.remote === undefined && hasTips(repository, remote.url);
    if (isTraceRemoteInUse && !result.dry_run) pinRemote(repository, remote.name);
  }
  if (options.remote === undefined && !result.dry_run && result.failed.length === 0)
    savePushFailure(repository, undefined);
  return result;
}

async function pushInRounds(job: PushJob): Promise<void> {
  const { store, connection, options, result } = job;
  let refs = await compareRefs(store, connection, catchUp(store, { wait: true }));
  const named = chosenIn(refs, 'ours', options.ids);
  const chosen = options.only ? new Set([...options.only.map(stemOf), ...(named ?? [])]) : named;
  for (let round = 1; refs.ours.size > 0 || round === 1; round++) {
    const scope = { chosen, named, withheld: await findPrivate(store.repository) };
    const refused = await pushOnce(job, refs, scope, round === 1);
    if (refused.length === 0) return;
    await sleep(Math.random() * 25 * round);
    const [before, after] = [refs, await compareRefs(store, connection)];
    const retried = new Set<string>();
    for (const session of refused) {
      const stem = stemOf(session);
      const hasMoved = before.theirs.get(stem)?.commit !== after.theirs.get(stem)?.commit || !after.ours.has(stem);
      const mayWork = hasMoved || (LOST_RACE.test(session.reason) && round < ROUNDS / 2);
      if (mayWork && round < ROUNDS) retried.add(stem);
      else result.failed.push(session);
    }
    refs = { ...after, ours: new Map([...after.ours].filter(([stem]) => retried.has(stem))) };
  }
}

/** Gives the sessions that the remote refused. */
async function pushOnce(
  job: PushJob,
  refs: RefComparison,
  scope: PushScope,
  isFirstRound: boolean,
): Promise<Skipped[]> {
  const tips = new RemoteTips(job.connection, refs);
  const { due, skipped } = await selectForPush(job.store, tips, refs, scope);
  for (const session of skipped) {
    const isRefused = session.code === 'private' ? scope.named?.has(stemOf(session)) : session.code === 'scrub-private';
    job.result[isRefused ? 'failed' : 'skipped'].push(session);
  }
  if (isFirstRound) await askIfFirst(job, refs, due);
  try {
    return await deliver(job, tips, await prepareAll(job, due));
  } finally {
    if (!job.result.dry_run) tips.save();
  }
}

async function askIfFirst(
  { store, connection: { remote }, options: { approveFirst } }: PushJob,
  refs: RefComparison,
  due: readonly PushCandidate[],
): Promise<void> {
  if (!approveFirst || due.length === 0 || hasPushedTo(store.repository, refs)) return;
  const sessions = await describeOutgoing(store, due);
  if (sessions.length > 0) await approveFirst({ remote: remote.name, url: withoutCredentials(remote.url), sessions });
}

async function prepareAll(
  { store, connection, options, result }: PushJob,
  due: readonly PushCandidate[],
): Promise<PreparedPush[]> {
  if (due.length === 0) return [];
  const wanted = due.flatMap(({ ours, theirs, needsFetch }) => (theirs && needsFetch ? { ours, theirs } : []));
  await fetchTheirs(store, connection, wanted);
  const unsent = due.flatMap(({ ours, theirs }) => (theirs ? [] : ours));
  const relativesOf = await findScrubbedRelatives(store.repository, unsent);
  const job = { store, rules: RedactionRules.of(store.repository), dryRun: result.dry_run, rewritten: [], relativesOf };
  let done = 0;
  const outcomes = await mapSessions(due, ({ ours, theirs }) => {
    options.onProgress?.(`Scanning ${++done} of ${due.length} sessions`);
    const work = async (head?: SessionRef): Promise<PreparedPush | Skipped | undefined> =>
      head && prepare(job, head, theirs);
    return retryIfMoved(store, ours, ours, work).catch((error: unknown) => skipFor(ours, error));
  });
  await dropOldText(store.repository, job.rewritten);
  for (const outcome of outcomes.filter(isSkipped))
    result[outcome.code === 'forgotten' ? 'skipped' : 'failed'].push(outcome);
  return outcomes.filter((outcome): outcome is PreparedPush => outcome !== undefined && !isSkipped(outcome));
}

async function deliver(
  { connection, options, result, redacted }: PushJob,
  tips: RemoteTips,
  updates: readonly PreparedPush[],
): Promise<Skipped[]> {
  options.onProgress?.(`Sending to ${connection.remote.name}`);
  const refusals = result.dry_run ? new Map<string, string>() : await send(connection, updates);
  const url = withoutCredentials(connection.remote.url);
  return updates.flatMap(({ session, change, title, redacted: isRedacted }) => {
    if (isRedacted) redacted.add(stemOf(session));
    const reason = refusals.get(refOf(session));
    if (reason !== undefined) return skip(session, 'refused', `the remote refused it: ${withoutCredentials(reason)}`);
    tips.note(session);
    result.sessions.push({
      id: session.id,
      agent: session.agent,
      change,
      title,
      url,
      redacted: redacted.has(stemOf(session)),
    });
    return [];
  });
}
