import { catchUp } from '../../capture/catch-up.ts';
import type { Repository } from '../../git/repository.ts';
import { hasCode } from '../../model/errors.ts';
import type { SessionKey } from '../../model/event.ts';
import { isTombstone } from '../../model/summary.ts';
import { refOf } from '../../store/layout.ts';
import { tidy } from '../../store/tidy.ts';
import { TraceStore, type SessionRef } from '../../store/trace-store.ts';
import { mapConcurrently } from '../../support/collections.ts';
import { cleanedIn, markCleaned } from '../../store/cleaned.ts';
import { dropForgotten } from './erase.ts';
import { dropOldText } from './old-text.ts';
import { AT_ONCE, atHead, skipFor, type Skipped } from './outcome.ts';
import type { ExchangeOptions, Moved } from './push.ts';
import { Connection } from './remote/connection.ts';
import { fetchTheirs } from './remote/fetch.ts';
import { Held, heldAnywhere } from './remote/held.ts';
import { findRemotes, shown } from './remote/remote.ts';
import { chosenIn, survey, type Survey } from './remote/survey.ts';
import { take, type Taking } from './take.ts';
import { Rules } from './text/rules.ts';
import { moveRefs } from '../../git/refs.ts';
import { isForgotten, readVersion, titleOfVersion, unusable, type Version } from './version.ts';

export interface HeldBack extends SessionKey {
  readonly title: string;
  /** How many events the tombstone would erase that exist only here. */
  readonly unpushed: number;
}

export interface PullResult {
  readonly remote: string;
  readonly url: string;
  readonly sessions: Moved[];
  readonly held_back: HeldBack[];
  readonly skipped: Skipped[];
  /** Records and refs that cannot be read. They are kept out of every view. */
  readonly problems: string[];
  /** Sessions that stay away because `clean` removed them. */
  cleaned: number;
}

interface Job extends Taking {
  readonly held: Held;
  readonly result: PullResult;
}

interface Wanted {
  readonly ours?: SessionRef;
  readonly theirs: SessionRef;
}

/** Brings in sessions from the trace remote, and merges them with the local ones. Nothing that arrives is trusted. */
export async function pull(repository: Repository, options: ExchangeOptions): Promise<PullResult> {
  const { ids = [], canPrompt = false } = options;
  const [remote] = await findRemotes(repository, options, 'pull');
  const connection = new Connection(repository, remote, canPrompt);
  using store = new TraceStore(repository);
  const found = await survey(connection, catchUp(store, { wait: true }));
  const chosen = chosenIn(found, 'theirs', ids, `${remote.name} has no such session; has it been pushed?`);

  const problems = chosen ? [] : found.strangers.map((ref) => `${ref} is not a session's ref`);
  const result = {
    remote: remote.name,
    url: shown(remote.url),
    sessions: [],
    held_back: [],
    skipped: [],
    problems,
    cleaned: 0,
  };
  let rules: Rules | undefined;
  const held = new Held(connection, found);
  const job: Job = {
    store,
    held,
    result,
    pushed: heldAnywhere(repository),
    rules: () => (rules ??= Rules.of(repository)),
  };
  try {
    const wanted = await pickWanted(job, found, chosen);
    options.onProgress?.(`Fetching from ${remote.name}`);
    await takeAll(job, wanted, await fetchTheirs(store, connection, wanted), options);
  } finally {
    held.save();
    await afterPull(job);
  }
  return result;
}

async function pickWanted(
  { store, held, result }: Job,
  found: Survey,
  chosen?: ReadonlySet<string>,
): Promise<Wanted[]> {
  const isCleaned = cleanedIn(store.repository);
  const wanted: Wanted[] = [];
  for (const [stem, theirs] of found.theirs) {
    if (chosen?.has(stem) === false) continue;
    const ours = found.ours.get(stem);
    if (!ours && !chosen && isCleaned(theirs)) result.cleaned += 1;
    else if (!ours || held.has(ours) || !(await staysAway(store, ours, theirs))) wanted.push({ ours, theirs });
  }
  return wanted;
}

/** What was forgotten here and not pushed yet must not come back to this disk. */
async function staysAway(store: TraceStore, ours: SessionRef, theirs: SessionRef): Promise<boolean> {
  return (await store.summary(ours).then(isTombstone, () => false)) && !(await store.checker.read(theirs.commit));
}

async function takeAll(
  job: Job,
  wanted: readonly Wanted[],
  missing: ReadonlySet<string>,
  options: ExchangeOptions,
): Promise<void> {
  const { store, result } = job;
  const fresh: Version[] = [];
  let done = 0;
  await mapConcurrently(wanted, AT_ONCE, async ({ ours, theirs }) => {
    options.onProgress?.(`Checking ${++done} of ${wanted.length} sessions`);
    try {
      if (missing.has(theirs.commit)) throw unusable(theirs, 'the remote could not deliver it');
      const version = await readVersion(store, theirs);
      await reportBadRecords(job, version, ours);
      if (ours || isForgotten(version)) await takeOne(job, ours, version);
      else fresh.push(version);
    } catch (error) {
      result.skipped.push(skipFor(theirs, error));
    }
  });
  await createAll(job, fresh);
}

async function reportBadRecords({ store, result }: Job, theirs: Version, ours: SessionRef | undefined): Promise<void> {
  const known = new Set(ours && (await store.segments(ours)));
  const added = theirs.segments.filter((oid) => !known.has(oid));
  const problems = (await mapConcurrently(added, 8, async (oid) => (await store.segment(theirs, oid)).problems)).flat();
  const more = problems.length > 3 ? [`${problems.length - 3} more lines cannot be read`] : [];
  result.problems.push(...[...problems.slice(0, 3), ...more].map((problem) => `session ${theirs.id}: ${problem}`));
}

async function takeOne(job: Job, ours: SessionRef | undefined, theirs: Version): Promise<void> {
  const { id, agent } = theirs;
  const taken = await atHead(job.store, theirs, ours, (head) => take(job, head, theirs));
  if (taken.change === 'held')
    return void job.result.held_back.push({ id, agent, title: taken.title, unpushed: taken.unpushed });
  job.held.note(theirs);
  if (taken.change !== 'none') job.result.sessions.push({ id, agent, ...taken });
}

/** New sessions get their refs in one step. That fails as a whole if a seal has just made one of them. */
async function createAll(job: Job, versions: readonly Version[]): Promise<void> {
  try {
    await moveRefs(
      job.store.repository,
      versions.map((version) => ({ ref: refOf(version), from: undefined, to: version.commit })),
    );
  } catch (error) {
    if (!hasCode(error, 'git-failed')) throw error;
    for (const version of versions) await takeOne(job, undefined, version);
    return;
  }
  for (const version of versions) {
    job.held.note(version);
    job.result.sessions.push({ id: version.id, agent: version.agent, change: 'new', title: titleOfVersion(version) });
  }
}

async function afterPull({ store, result: { sessions } }: Job): Promise<void> {
  if (sessions.length === 0) return;
  const { repository } = store;
  markCleaned(repository, sessions, false);
  await dropForgotten(
    repository,
    sessions.filter(({ change }) => change === 'forgotten'),
  );
  await dropOldText(
    repository,
    sessions.filter(({ change }) => change === 'rewritten'),
  );
  await tidy(store);
}
