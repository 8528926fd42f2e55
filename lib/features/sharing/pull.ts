import { catchUp } from '../../capture/catch-up.ts';
import type { Repository } from '../../git/repository.ts';
import { IndexFiller, rowsAt } from '../../index/filler.ts';
import { hasCode } from '../../model/errors.ts';
import type { SessionKey } from '../../model/event.ts';
import { damaged } from '../../model/summary.ts';
import { refOf } from '../../store/layout.ts';
import { tidy } from '../../store/tidy.ts';
import { type Manifest, TraceStore, type SessionRef } from '../../store/trace-store.ts';
import { cleanedIn, markCleaned } from '../../store/cleaned.ts';
import { dropForgotten } from './erase.ts';
import { dropOldText } from './old-text.ts';
import { mapSessions, retryIfMoved, skipFor, unlessDamaged, type Skipped } from './outcome.ts';
import type { ExchangeOptions, Moved } from './push.ts';
import { Connection } from './remote/connection.ts';
import { fetchTheirs } from './remote/fetch.ts';
import { RemoteTips } from './remote/tips.ts';
import { heldAnywhere } from '../../store/shared.ts';
import { withoutCredentials } from '../../text/address.ts';
import { findRemotes } from './remote/remote.ts';
import { chosenIn, compareRefs, type RefComparison } from './remote/comparison.ts';
import { applyRemote, type ApplyContext } from './apply.ts';
import { RedactionRules } from './text/rules.ts';
import { moveRefs } from '../../git/refs.ts';
import { isForgotten, titleIn } from './manifest.ts';

/** A session whose tombstone on the remote was not applied here. */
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
  /** How many sessions were not fetched because `clean` removed them. */
  cleaned: number;
}

interface PullJob extends ApplyContext {
  readonly tips: RemoteTips;
  readonly result: PullResult;
  readonly filler: IndexFiller;
}

interface PullCandidate {
  readonly ours?: SessionRef;
  readonly theirs: SessionRef;
}

/** Brings in sessions from the trace remote, and merges them with the local ones. Nothing that arrives is trusted. */
export async function pull(repository: Repository, options: ExchangeOptions): Promise<PullResult> {
  const { ids = [], canPrompt = false } = options;
  const [remote] = await findRemotes(repository, options, 'pull');
  const connection = new Connection(repository, remote, canPrompt);
  using store = new TraceStore(repository);
  const refs = await compareRefs(store, connection, catchUp(store, { wait: true }));
  const chosen = chosenIn(refs, 'theirs', ids, `${remote.name} has no such session; has it been pushed?`);

  const problems = chosen ? [] : refs.foreignRefs.map((ref) => `${ref} is not a session's ref`);
  const result = {
    remote: remote.name,
    url: withoutCredentials(remote.url),
    sessions: [],
    held_back: [],
    skipped: [],
    problems,
    cleaned: 0,
  };
  let rules: RedactionRules | undefined;
  const tips = new RemoteTips(connection, refs);
  await using filler = new IndexFiller(repository);
  const job: PullJob = {
    store,
    filler,
    tips,
    result,
    pushed: heldAnywhere(repository),
    rules: () => (rules ??= RedactionRules.of(repository)),
  };
  try {
    const wanted = await selectForPull(job, refs, chosen);
    options.onProgress?.(`Fetching from ${remote.name}`);
    await applyAll(job, wanted, await fetchTheirs(store, connection, wanted), options);
  } finally {
    tips.save();
    await afterPull(job);
  }
  return result;
}

async function selectForPull(
  { store, tips, result }: PullJob,
  refs: RefComparison,
  chosen?: ReadonlySet<string>,
): Promise<PullCandidate[]> {
  const isCleaned = cleanedIn(store.repository);
  const wanted: PullCandidate[] = [];
  for (const [stem, theirs] of refs.theirs) {
    if (chosen?.has(stem) === false) continue;
    const ours = refs.ours.get(stem);
    if (!ours && !chosen && isCleaned(theirs)) result.cleaned += 1;
    else if (!ours || tips.has(ours) || !(await wouldRestoreForgotten(store, ours, theirs)))
      wanted.push({ ours, theirs });
  }
  return wanted;
}

/** Whether a fetch would bring back to this disk what was forgotten here and is not yet forgotten on the remote. */
async function wouldRestoreForgotten(store: TraceStore, ours: SessionRef, theirs: SessionRef): Promise<boolean> {
  return (await store.isForgotten(ours)) && !(await store.checker.read(theirs.commit));
}

async function applyAll(
  job: PullJob,
  wanted: readonly PullCandidate[],
  missing: ReadonlySet<string>,
  options: ExchangeOptions,
): Promise<void> {
  const { store, result } = job;
  const fresh: Manifest[] = [];
  let done = 0;
  await mapSessions(wanted, async ({ ours, theirs }) => {
    options.onProgress?.(`Checking ${++done} of ${wanted.length} sessions`);
    try {
      if (missing.has(theirs.commit)) throw damaged(theirs, 'the remote could not deliver it');
      const manifest = await store.manifest(theirs);
      if (ours || isForgotten(manifest)) {
        await checkAddedSegments(job, ours, manifest);
        await applyOne(job, ours, manifest);
      } else {
        await readNewSession(job, manifest);
        fresh.push(manifest);
      }
    } catch (error) {
      result.skipped.push(skipFor(theirs, error));
    }
  });
  await createAll(job, fresh);
}

/** Reads the whole of a session that this clone lacks, before it has a ref here. */
async function readNewSession(job: PullJob, manifest: Manifest): Promise<void> {
  const session = await job.store.readManifest(manifest);
  if (session) reportProblems(job, manifest, session.problems);
  await job.filler.add(await rowsAt(manifest.commit, session));
}

async function checkAddedSegments(job: PullJob, ours: SessionRef | undefined, theirs: Manifest): Promise<void> {
  const known = new Set(ours && (await job.store.segments(ours)));
  const added = theirs.segments.filter((oid) => !known.has(oid));
  reportProblems(job, theirs, (await job.store.recordsIn(theirs, added)).problems);
}

function reportProblems({ result }: PullJob, { id }: SessionKey, problems: readonly string[]): void {
  const more = problems.length > 3 ? ['more of it cannot be read; `libra session show` says what'] : [];
  result.problems.push(...[...problems.slice(0, 3), ...more].map((problem) => `session ${id}: ${problem}`));
}

async function applyOne(job: PullJob, ours: SessionRef | undefined, theirs: Manifest): Promise<void> {
  const { id, agent } = theirs;
  const applied = await retryIfMoved(job.store, theirs, ours, (head) => applyRemote(job, head, theirs));
  if (applied.change === 'held')
    return void job.result.held_back.push({ id, agent, title: applied.title, unpushed: applied.unpushed });
  job.tips.note(theirs);
  if (applied.change !== 'none') job.result.sessions.push({ id, agent, ...applied });
}

/** New sessions get their refs in one step. That fails as a whole if a seal has just made one of them. */
async function createAll(job: PullJob, manifests: readonly Manifest[]): Promise<void> {
  try {
    await moveRefs(
      job.store.repository,
      manifests.map((manifest) => ({ ref: refOf(manifest), from: undefined, to: manifest.commit })),
    );
  } catch (error) {
    if (!hasCode(error, 'ref-moved', 'git-failed')) throw error;
    for (const manifest of manifests) await applyOne(job, undefined, manifest);
    return;
  }
  for (const manifest of manifests) {
    job.tips.note(manifest);
    job.result.sessions.push({ id: manifest.id, agent: manifest.agent, change: 'new', title: titleIn(manifest) });
  }
}

async function afterPull({ store, filler, result: { sessions } }: PullJob): Promise<void> {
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
  for (const session of sessions.filter(({ change }) => change !== 'new')) {
    const head = await store.head(session);
    if (head) await filler.add(await rowsAt(head.commit, await store.read(head).catch(unlessDamaged)));
  }
  await tidy(store);
}
