import { realpathSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { isHooked, isMidTurn, readProgress } from '../../capture/progress.ts';
import type { Repository } from '../../git/repository.ts';
import { hasCode, isSystemError, LibraError, messageOf } from '../../model/errors.ts';
import { isTombstone } from '../../model/summary.ts';
import { createRedactor } from '../../redact/redactor.ts';
import { autoPushLock, readAutoPush, saveAutoPush, savePushFailure, type AutoPush } from '../../store/auto-push.ts';
import { logFailure } from '../../store/failure-log.ts';
import { stemOf } from '../../store/layout.ts';
import { withLock } from '../../store/lock.ts';
import { lastSealedAt } from '../../store/sealed.ts';
import { heldAnywhere, heldIn, sharedListing } from '../../store/shared.ts';
import { TraceStore, type SessionRef } from '../../store/trace-store.ts';
import { mapConcurrently } from '../../support/collections.ts';
import { unlessDamaged } from './outcome.ts';
import { findPrivate } from './private.ts';
import { pushTo } from './push.ts';
import { withoutCredentials } from '../../text/address.ts';
import { pinRemote } from './remote/pin.ts';
import { findRemotes, type Remotes } from './remote/remote.ts';

export type Destination = Pick<AutoPush, 'remote' | 'urls'>;

export type AutoPushState = { readonly auto: false } | ({ readonly auto: true } & Omit<AutoPush, 'git_dir'>);

/** A program that asks for a password would open a window in the middle of someone's work. */
const NO_ASKPASS = { GIT_ASKPASS: '', SSH_ASKPASS: 'false' };
/** A file system may round a file's time down by this much. */
const FILE_TIME_SLACK_MS = 2000;
const AGREE_AGAIN = 'If that is right, run `libra push --auto on` again.';

/** Turns automatic pushes on, unless `approve` throws. */
export async function startAutoPush(
  repository: Repository,
  approve?: (destination: Destination) => Promise<void>,
): Promise<AutoPushState> {
  const target = targetOf(repository, await traceRemotes(repository));
  await approve?.(target);
  const before = readAutoPush(repository);
  const isUnchanged = before && isDeepStrictEqual(before, { ...target, since: before.since });
  const since = isUnchanged ? before.since : new Date().toISOString();
  pinRemote(repository, target.remote);
  saveAutoPush(repository, { ...target, since });
  return { auto: true, remote: target.remote, urls: target.urls, since };
}

export function stopAutoPush(repository: Repository): AutoPushState {
  saveAutoPush(repository, undefined);
  return { auto: false };
}

/**
 * Pushes what the user has agreed to, once a seal is done. One process pushes at a time: any other leaves at once, and
 * the one that pushes looks again for what they sealed. It never throws, since nobody is there to be told.
 */
export async function autoPush(repository: Repository): Promise<void> {
  try {
    for (let tried: SessionRef[] = []; ;) {
      const agreed = readAutoPush(repository);
      if (!agreed) return;
      const unsent = await findUnsent(repository, agreed);
      if (unsent.length === 0) return savePushFailure(repository, undefined);
      // A session waits for the end of its turn, by which time its secrets are known.
      const due = unsent.filter((session) => !isMidTurn(repository, session));
      if (due.every(({ commit }) => tried.some((one) => one.commit === commit))) return;
      const work = (): Promise<void> => pushDue(repository, agreed, due).catch((error) => note(repository, error));
      await withLock(autoPushLock(repository), work, 0);
      tried = due;
    }
  } catch (error) {
    if (!hasCode(error, 'busy')) logFailure(repository, { agent: '' }, 'push', error);
  }
}

async function pushDue(repository: Repository, agreed: AutoPush, due: readonly SessionRef[]): Promise<void> {
  const remotes = await traceRemotes(repository);
  const { remote, urls, git_dir } = targetOf(repository, remotes);
  if (git_dir !== agreed.git_dir)
    throw new LibraError('moved', `this clone was moved or copied from ${agreed.git_dir}`, { hint: AGREE_AGAIN });
  if (!isDeepStrictEqual(urls, agreed.urls)) {
    const message = `${remote} now leads to ${urls.join(' and ')}, not to ${agreed.urls.join(' and ')}`;
    throw new LibraError('no-remote', message, { hint: AGREE_AGAIN });
  }
  const unattended = { ...repository, env: { ...repository.env, ...NO_ASKPASS } };
  const [failed] = (await pushTo(unattended, remotes, { cwd: repository.workTree, only: due })).failed;
  if (failed)
    throw new LibraError(failed.code, `session ${failed.id}: ${failed.reason}`, {
      hint: '`libra push --dry-run` lists what is left; `libra session private ID` stops the tries.',
    });
}

/**
 * The sessions that a hook recorded here and that the remote lacks as they are now, if it has an earlier part, or they
 * began after the user agreed and came from no other remote.
 */
async function findUnsent(repository: Repository, { since, urls }: AutoPush): Promise<SessionRef[]> {
  using store = new TraceStore(repository);
  const held = heldIn(urls.map((url) => sharedListing(repository, url)));
  const heldByAny = heldAnywhere(repository);
  const isDue = async (ref: SessionRef): Promise<boolean> => {
    // This rules out a backlog of thousands of sessions without reading any.
    const sealedAt = lastSealedAt(repository, ref) ?? 0;
    if (sealedAt < Date.parse(since) - FILE_TIME_SLACK_MS) return false;
    if (held(ref).filter((commit) => commit === ref.commit).length === urls.length) return false;
    const progress = readProgress(repository, ref);
    if (!progress || !isHooked(progress)) return false;
    const summary = await store.summary(ref).catch(unlessDamaged);
    if (!summary || isTombstone(summary) || summary.turns + summary.tool_calls === 0) return false;
    return held(ref).length > 0 || (summary.started_at >= since && heldByAny(ref).length === 0);
  };
  const due = (await mapConcurrently(await store.refs(), 64, async (ref) => ((await isDue(ref)) ? ref : []))).flat();
  if (due.length === 0) return due;
  const withheld = await findPrivate(repository);
  return due.filter((ref) => !withheld.has(stemOf(ref)));
}

function traceRemotes(repository: Repository): Promise<Remotes> {
  return findRemotes(repository, { cwd: repository.workTree }, 'push');
}

function targetOf({ commonDir }: Repository, remotes: Remotes): Omit<AutoPush, 'since'> {
  const urls = remotes.map(({ url }) => withoutCredentials(url));
  return { remote: remotes[0].name, urls, git_dir: realpathSync.native(commonDir) };
}

function note(repository: Repository, error: unknown): void {
  if (!(error instanceof LibraError || isSystemError(error))) throw error;
  const hint = error instanceof LibraError ? error.hints.join(' ') : 'Check the path, and the free disk space.';
  const message = createRedactor().text(messageOf(error)).slice(0, 1000);
  savePushFailure(repository, { at: new Date().toISOString(), message, hint });
}
