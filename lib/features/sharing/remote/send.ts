import { moveRefs } from '../../../git/refs.ts';
import type { Repository } from '../../../git/repository.ts';
import { git, NO_FETCH } from '../../../git/run.ts';
import { refOf, TRACES } from '../../../store/layout.ts';
import { localPath } from '../../../git/local.ts';
import { withLock } from '../../../store/lock.ts';
import type { SessionRef } from '../../../store/trace-store.ts';
import { batches } from '../../../support/collections.ts';
import { ALIAS, messageIn, type Connection } from './connection.ts';

export interface RefUpdate {
  readonly session: SessionRef;
  /** The remote's commit that this one replaces without building on it. The remote must still be there. */
  readonly lease?: string;
}

/** Why the remote did not take a ref, by the ref's name. */
export type Refusals = Map<string, string>;

interface Reply {
  readonly refusals: Refusals;
  /** Why the host took none of a push, if so. One session may be to blame. */
  readonly declined?: string;
}

/** Holds the refs of one large push while it runs, so that one pattern names exactly those. */
const OUTGOING = 'refs/libra/outgoing';
/** `--progress` shows that a slow upload is alive, and whether a push failed before or after it began. */
const FLAGS = [
  '--porcelain',
  '--progress',
  '--no-verify',
  '--no-signed',
  '--no-follow-tags',
  '--recurse-submodules=no',
];
/**
 * More refs than this go by a pattern, because git compares each named ref with every ref of both sides.
 * So many, each with a lease, also fit in the 32,767 characters of a command line on Windows.
 */
const MAX_NAMED = 50;
const MAX_BATCH_REFS = 4000;
const MAX_BATCH_BYTES = 32 * 1024 * 1024;
/** A host that declines so many sessions one by one, and takes none between them, is taken to decline all. */
const MAX_DECLINED_IN_A_ROW = 20;
const PATIENCE_MS = 10 * 60_000;

/**
 * Sends exactly these commits, however the local refs have moved since they were scanned. A host declines a whole push
 * for one object that it dislikes, so such a push is halved until the sessions to blame stand alone.
 */
export async function send(connection: Connection, updates: readonly RefUpdate[]): Promise<Refusals> {
  const ordered = await newestFirst(connection.repository, updates);
  const [leased, plain] = [ordered.filter(({ lease }) => lease), ordered.filter(({ lease }) => !lease)];
  const queue =
    ordered.length <= MAX_NAMED
      ? batches(ordered, MAX_NAMED)
      : [...batches(leased, MAX_NAMED), ...batches(plain, MAX_BATCH_REFS)];
  const refusals: Refusals = new Map();
  let declinedInARow = 0;
  for (let batch = queue.shift(); batch; batch = queue.shift()) {
    const canSplit = batch.length > 1;
    const isTooLarge = canSplit && (await bytesOf(connection.repository, batch)) > MAX_BATCH_BYTES;
    const reply = isTooLarge ? undefined : await push(connection, batch);
    if (!reply || (reply.declined && canSplit)) {
      queue.unshift(...batches(batch, Math.ceil(batch.length / 2)));
      continue;
    }
    for (const [ref, reason] of reply.refusals) refusals.set(ref, reason);
    declinedInARow = reply.declined ? declinedInARow + 1 : 0;
    if (declinedInARow === MAX_DECLINED_IN_A_ROW) {
      const reason = `not tried alone, after ${MAX_DECLINED_IN_A_ROW} refusals in a row; the last was ${reply.declined}`;
      for (const { session } of queue.splice(0).flat()) refusals.set(refOf(session), reason);
    }
  }
  return refusals;
}

/** A killed push leaves refs that would keep a session's text reachable. */
export async function dropOutgoing(repository: Repository): Promise<void> {
  const listing = await git(repository, ['for-each-ref', '--format=%(refname) %(objectname)', OUTGOING]);
  const moves = Array.from(listing.matchAll(/^(\S+) (\w+)$/gm), ([, ref = '', from]) => ({ ref, from, to: undefined }));
  await moveRefs(repository, moves);
}

/** In this order, sessions that the host has refused before cannot keep new ones from being tried. */
async function newestFirst(repository: Repository, updates: readonly RefUpdate[]): Promise<readonly RefUpdate[]> {
  if (updates.length <= MAX_DECLINED_IN_A_ROW) return updates;
  const commits = (await revList(repository, updates, '--no-walk=sorted')).split('\n');
  const ranks = new Map(commits.map((commit, rank) => [commit, rank]));
  const rankOf = ({ session }: RefUpdate): number => ranks.get(session.commit) ?? 0;
  return updates.toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** As stored here, which is about what a push sends if the remote has none of it. */
async function bytesOf(repository: Repository, updates: readonly RefUpdate[]): Promise<number> {
  return Number(await revList(repository, updates, '--objects', '--disk-usage'));
}

function revList(repository: Repository, updates: readonly RefUpdate[], ...flags: string[]): Promise<string> {
  const input = updates.map(({ session }) => `${session.commit}\n`).join('');
  return git(repository, ['rev-list', ...flags, '--stdin'], { input, env: NO_FETCH });
}

function push(connection: Connection, updates: readonly RefUpdate[]): Promise<Reply> {
  if (updates.length > MAX_NAMED) return pushByPattern(connection, updates);
  const leases = updates.flatMap(({ session, lease }) =>
    lease ? `--force-with-lease=${refOf(session)}:${lease}` : [],
  );
  const refspecs = updates.map(({ session }) => `${session.commit}:${refOf(session)}`);
  return runPush(connection, [...leases, ALIAS, ...refspecs], updates);
}

function pushByPattern(connection: Connection, updates: readonly RefUpdate[]): Promise<Reply> {
  const { repository } = connection;
  const staged = updates.map(({ session }) => ({
    ref: refOf(session).replace(TRACES, OUTGOING),
    from: undefined,
    to: session.commit,
  }));
  const work = async (): Promise<Reply> => {
    await dropOutgoing(repository);
    try {
      await moveRefs(repository, staged);
      return await runPush(connection, [ALIAS, `${OUTGOING}/*:${TRACES}/*`], updates);
    } finally {
      await dropOutgoing(repository);
    }
  };
  return withLock(localPath(repository, 'locks', 'outgoing'), work, PATIENCE_MS);
}

async function runPush(connection: Connection, args: readonly string[], updates: readonly RefUpdate[]): Promise<Reply> {
  const { stdout, stderr } = await connection.run(['push', ...FLAGS, ...args]);
  const lines = [...stdout.toString().matchAll(/^(.)\t[^\t]*:([^\t]+)\t(.*)$/gm)];
  const said = messageIn(stderr)
    .replaceAll(/^(?:error: failed to push some refs|hint: ).*\n?|^remote: ?/gm, '')
    .trim();
  // A host may also hang up on a pack that is too large, and then says nothing of any ref.
  const isCutOff = lines.length === 0 && said !== '';
  if (isCutOff && !/^(?:Enumerating|Counting|Writing) objects/m.test(stderr))
    throw connection.failed('push to', stderr);
  const refusals = new Map(updates.map(({ session }) => [refOf(session), isCutOff ? said : 'git did not send it']));
  let declined = isCutOff ? said : undefined;
  for (const [, flag, ref = '', summary = ''] of lines) {
    const reason = said ? `${summary}: ${said}` : summary;
    if (flag === '!') refusals.set(ref, reason);
    else refusals.delete(ref);
    if (summary.startsWith('[remote ')) declined = reason;
  }
  const tookAny = lines.some(([, flag]) => flag !== '!' && flag !== '=');
  return { refusals, declined: tookAny ? undefined : declined };
}
