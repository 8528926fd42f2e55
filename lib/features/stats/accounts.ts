import { version } from '../../../package.json';
import type { SessionHandle } from '../../sessions/roster.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { aboutOf, packAccount, unpackAccount, type Account } from '../../usage/account.ts';
import { narrowed, withoutCopies } from './copies.ts';

export interface StatsFilter {
  readonly agent?: string;
  /** Only what was done at or after this time. */
  readonly since?: string;
  /** Only what was done on this branch. */
  readonly branch?: string;
}

/** Costs are cached, and each release brings its own prices. */
const CACHE = `stats-${version}-2`;

/** The accounts of the sessions that match, holding only what matches, and nothing twice. */
export async function readAccounts(sessions: Sessions, filter: StatsFilter = {}): Promise<Account[]> {
  const lines = await sessions.derive({ name: CACHE, compute: (handle) => computeAccount(sessions, handle) });
  // Copies go first, so that a filter never hands an original's work to its fork.
  return withoutCopies(lines.filter(Boolean).map(unpackAccount)).flatMap((account) => matching(account, filter) ?? []);
}

async function computeAccount(sessions: Sessions, handle: SessionHandle): Promise<string> {
  // The prices load with this, so a run that finds every session in the cache never pays for them.
  const [session, { entriesOf }] = await Promise.all([sessions.tryRead(handle), import('../../usage/entries.ts')]);
  return session ? packAccount(aboutOf(session), entriesOf(session)) : '';
}

function matching(account: Account, { agent, since, branch }: StatsFilter): Account | undefined {
  const { about, work } = account;
  if (agent !== undefined && about.agent !== agent) return undefined;
  if (since !== undefined && about.last_event_at < since) return undefined;
  if (branch !== undefined && !about.branches.includes(branch)) return undefined;
  const from = since === undefined ? 0 : Date.parse(since);
  const isWanted = (done: { time: number; branch: string }): boolean =>
    done.time >= from && (branch === undefined || done.branch === branch);
  if (work.every(isWanted)) return account;
  const entries = account.entries().filter(isWanted);
  return entries.length > 0 ? narrowed(account, entries) : undefined;
}
