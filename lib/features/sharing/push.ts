import { setTimeout as sleep } from 'node:timers/promises';
import { catchUp } from '../../capture/catch-up.ts';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { refOf, stemOf } from '../../store/layout.ts';
import { TraceStore, type SessionRef } from '../../store/trace-store.ts';
import { mapConcurrently } from '../../support/collections.ts';
import { dropOldText } from './old-text.ts';
import { AT_ONCE, atHead, isSkipped, skip, skipFor, type Skipped } from './outcome.ts';
import { prepare, type Change, type Prepared } from './prepare.ts';
import { Connection } from './remote/connection.ts';
import { fetchTheirs } from './remote/fetch.ts';
import { Held } from './remote/held.ts';
import { findRemotes, shown, type RemoteChoice } from './remote/remote.ts';
import { send } from './remote/send.ts';
import { chosenIn, survey, type Survey } from './remote/survey.ts';
import { Rules } from './text/rules.ts';
import { triage, type Pair } from './triage.ts';

export interface ExchangeOptions extends RemoteChoice {
  /** All sessions if there are none. */
  readonly ids?: readonly string[];
  /** Someone is there to type a password. */
  readonly canPrompt?: boolean;
  readonly onProgress?: (message: string) => void;
}

export interface PushOptions extends ExchangeOptions {
  readonly dryRun?: boolean;
}

export interface Moved extends SessionKey {
  readonly change: Change;
  readonly title: string;
}

export interface Pushed extends Moved {
  readonly url: string;
  /** The rescan found a secret, which was taken out here too before anything went. */
  readonly redacted: boolean;
}

export interface PushResult {
  readonly remote: string;
  readonly urls: string[];
  readonly dry_run: boolean;
  readonly sessions: Pushed[];
  /** Left out for a reason that needs no action, or none here. */
  readonly skipped: Skipped[];
  /** These should have gone and did not. */
  readonly failed: Skipped[];
}

interface Job {
  readonly store: TraceStore;
  readonly connection: Connection;
  readonly options: PushOptions;
  readonly result: PushResult;
  /** The stems of the sessions that a rescan has scrubbed, in any round. */
  readonly redacted: Set<string>;
}

/** Each round but the last may lose a race with another clone's push. */
const ROUNDS = 8;
const CONTENDED = /cannot lock|failed to (?:lock|update ref)|stale info|fetch first|did not send/;

/** Sends sessions to the trace remote. It fetches only those that have changed on both sides. */
export async function push(repository: Repository, options: PushOptions): Promise<PushResult> {
  using store = new TraceStore(repository);
  const remotes = await findRemotes(repository, options, 'push');
  const result: PushResult = {
    remote: remotes[0].name,
    urls: remotes.map(({ url }) => shown(url)),
    dry_run: options.dryRun ?? false,
    sessions: [],
    skipped: [],
    failed: [],
  };
  for (const remote of remotes) {
    const connection = new Connection(repository, remote, options.canPrompt ?? false);
    await pushInRounds({ store, connection, options, result, redacted: new Set() });
  }
  return result;
}

async function pushInRounds(job: Job): Promise<void> {
  const { store, connection, options, result } = job;
  let found = await survey(connection, catchUp(store, { wait: true }));
  const chosen = chosenIn(found, 'ours', options.ids);
  for (let round = 1; found.ours.size > 0 || round === 1; round++) {
    const refused = await pushOnce(job, found, chosen);
    if (refused.length === 0) return;
    await sleep(Math.random() * 25 * round);
    const [before, after] = [found, await survey(connection)];
    const retried = new Set<string>();
    for (const session of refused) {
      const stem = stemOf(session);
      const hasMoved = before.theirs.get(stem)?.commit !== after.theirs.get(stem)?.commit || !after.ours.has(stem);
      const mayWork = hasMoved || (CONTENDED.test(session.reason) && round < ROUNDS / 2);
      if (mayWork && round < ROUNDS) retried.add(stem);
      else result.failed.push(session);
    }
    found = { ...after, ours: new Map([...after.ours].filter(([stem]) => retried.has(stem))) };
  }
}

/** Gives the sessions that the remote refused. */
async function pushOnce(job: Job, found: Survey, chosen: ReadonlySet<string> | undefined): Promise<Skipped[]> {
  const held = new Held(job.connection, found);
  const { due, skipped } = await triage(job.store, held, found, chosen);
  job.result.skipped.push(...skipped);
  try {
    return await deliver(job, held, await prepareAll(job, due));
  } finally {
    if (!job.result.dry_run) held.save();
  }
}

async function prepareAll({ store, connection, options, result }: Job, due: readonly Pair[]): Promise<Prepared[]> {
  if (due.length === 0) return [];
  const wanted = due.flatMap(({ ours, theirs, needsFetch }) => (theirs && needsFetch ? { ours, theirs } : []));
  await fetchTheirs(store, connection, wanted);
  const job = { store, rules: Rules.of(store.repository), dryRun: result.dry_run, rewritten: [] };
  let done = 0;
  const outcomes = await mapConcurrently(due, AT_ONCE, ({ ours, theirs }) => {
    options.onProgress?.(`Scanning ${++done} of ${due.length} sessions`);
    const work = async (head?: SessionRef): Promise<Prepared | Skipped | undefined> =>
      head && prepare(job, head, theirs);
    return atHead(store, ours, ours, work).catch((error: unknown) => skipFor(ours, error));
  });
  await dropOldText(store.repository, job.rewritten);
  for (const outcome of outcomes.filter(isSkipped))
    result[outcome.code === 'forgotten' ? 'skipped' : 'failed'].push(outcome);
  return outcomes.filter((outcome): outcome is Prepared => outcome !== undefined && !isSkipped(outcome));
}

async function deliver(
  { connection, options, result, redacted }: Job,
  held: Held,
  updates: readonly Prepared[],
): Promise<Skipped[]> {
  options.onProgress?.(`Sending to ${connection.remote.name}`);
  const refusals = result.dry_run ? new Map<string, string>() : await send(connection, updates);
  const url = shown(connection.remote.url);
  return updates.flatMap(({ session, change, title, redacted: isRedacted }) => {
    if (isRedacted) redacted.add(stemOf(session));
    const reason = refusals.get(refOf(session));
    if (reason !== undefined) return skip(session, 'refused', `the remote refused it: ${shown(reason)}`);
    held.note(session);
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
