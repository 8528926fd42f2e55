import type { Repository } from '../../../git/repository.ts';
import { git } from '../../../git/run.ts';
import { refOf, TRACES } from '../../../store/layout.ts';
import { localPath } from '../../../store/local.ts';
import { withLock } from '../../../store/lock.ts';
import type { SessionRef } from '../../../store/trace-store.ts';
import { ALIAS, type Connection } from './connection.ts';
import { moveRefs } from '../../../git/refs.ts';

export interface RefUpdate {
  readonly session: SessionRef;
  /** The remote's commit that this one replaces without building on it. The remote must still be there. */
  readonly lease?: string;
}

/** Why the remote did not take a ref, by the ref's name. */
export type Refusals = Map<string, string>;

/** Holds the refs of one large push while it runs, so that one pattern names exactly those. */
const OUTGOING = 'refs/libra/outgoing';
const FLAGS = ['--porcelain', '--no-verify', '--no-follow-tags', '--recurse-submodules=no'];
/** More refs than this go by a pattern, because git compares each named ref with every ref of both sides. */
const MAX_NAMED = 32;
/** Windows allows a command line 32,767 characters. */
const MAX_ARGUMENT_BYTES = 28_000;
const PATIENCE_MS = 10 * 60_000;

/** Sends exactly these commits, however the local refs have moved since they were scanned. */
export async function send(connection: Connection, updates: readonly RefUpdate[]): Promise<Refusals> {
  const plain = updates.filter(({ lease }) => lease === undefined);
  const isBulk = plain.length > MAX_NAMED;
  const refusals = isBulk ? await sendByPattern(connection, plain) : new Map<string, string>();
  for (const batch of batches(isBulk ? updates.filter(({ lease }) => lease !== undefined) : updates)) {
    const args = [...batch.flatMap(leaseOf), ALIAS, ...batch.map(refspecOf)];
    for (const [ref, reason] of await push(connection, args, batch)) refusals.set(ref, reason);
  }
  return refusals;
}

/** A killed push leaves refs that would keep a session's text reachable. */
export async function dropOutgoing(repository: Repository): Promise<void> {
  const listing = await git(repository, ['for-each-ref', '--format=%(refname) %(objectname)', OUTGOING]);
  const moves = Array.from(listing.matchAll(/^(\S+) (\w+)$/gm), ([, ref = '', from]) => ({ ref, from, to: undefined }));
  await moveRefs(repository, moves);
}

const refspecOf = ({ session }: RefUpdate): string => `${session.commit}:${refOf(session)}`;
const leaseOf = ({ session, lease }: RefUpdate): string[] =>
  lease ? [`--force-with-lease=${refOf(session)}:${lease}`] : [];

function sendByPattern(connection: Connection, updates: readonly RefUpdate[]): Promise<Refusals> {
  const { repository } = connection;
  const staged = updates.map(({ session }) => ({
    ref: refOf(session).replace(TRACES, OUTGOING),
    from: undefined,
    to: session.commit,
  }));
  const work = async (): Promise<Refusals> => {
    await dropOutgoing(repository);
    try {
      await moveRefs(repository, staged);
      return await push(connection, [ALIAS, `${OUTGOING}/*:${TRACES}/*`], updates);
    } finally {
      await dropOutgoing(repository);
    }
  };
  return withLock(localPath(repository, 'locks', 'outgoing'), work, PATIENCE_MS);
}

function batches(updates: readonly RefUpdate[]): RefUpdate[][] {
  const all: RefUpdate[][] = [];
  let room = 0;
  for (const update of updates) {
    const bytes = [refspecOf(update), ...leaseOf(update)].join(' ').length + 1;
    if (bytes > room) room = all.push([]) && MAX_ARGUMENT_BYTES;
    all.at(-1)?.push(update);
    room -= bytes;
  }
  return all;
}

async function push(connection: Connection, args: readonly string[], updates: readonly RefUpdate[]): Promise<Refusals> {
  const { stdout, stderr } = await connection.run(['push', ...FLAGS, ...args]);
  const lines = [...stdout.toString().matchAll(/^(.)\t[^\t]*:([^\t]+)\t(.*)$/gm)];
  if (lines.length === 0 && stderr.trim() !== '') throw connection.failed('push to', stderr);
  const said = /^remote: (.*\S)/m.exec(stderr)?.[1];
  const refusals = new Map(updates.map(({ session }) => [refOf(session), 'git did not send it']));
  for (const [, flag, ref = '', reason] of lines) {
    if (flag === '!') refusals.set(ref, said ? `${reason}: ${said}` : `${reason}`);
    else refusals.delete(ref);
  }
  return refusals;
}
