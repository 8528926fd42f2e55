import { statSync } from 'node:fs';
import { agents } from '../../agents/registry.ts';
import type { Transcript } from '../../agents/source.ts';
import { workTreesOf, type Repository } from '../../git/repository.ts';
import { isSystemError, LibraError, unlessSystemError } from '../../model/errors.ts';
import type { SessionKey } from '../../model/event.ts';
import { isStorableId, stemOf } from '../../store/layout.ts';
import { TraceStore } from '../../store/trace-store.ts';
import { groupBy } from '../../support/collections.ts';
import { projectFilter } from '../transcript/project.ts';
import { candidatesAt } from './candidates.ts';
import { TranscriptCatalog } from './catalog.ts';
import { listingOf, type Sources } from './listing.ts';
import { findVisitors, type VisitorSearch } from './visitors.ts';

export interface TranscriptQuery {
  /** A file or folder to take whole, in place of this repository's transcripts in the agents' own folders. */
  readonly path?: string;
  readonly agent?: string;
  /** Sessions with a transcript that was written at or after this time. */
  readonly since?: string;
  /** Pass over the paths in the agents' own folders that the catalog has as settled. */
  readonly skipsSettled?: boolean;
}

export interface FoundSession extends SessionKey {
  readonly files: readonly Transcript[];
  /** When the latest of its transcripts was written, in milliseconds. */
  readonly modifiedAt: number;
  /** It was not found among this user's own sessions of this repository, so it may be anyone's. */
  readonly isForeign?: boolean;
  /** It was started elsewhere, and last changed this repository at this time. */
  readonly visit?: { readonly startedIn: string; readonly changedAt: number };
}

export interface BadFile {
  readonly path: string;
  readonly message: string;
}

export interface AgentsBadFile extends BadFile {
  readonly agent: string;
}

export interface FoundTranscript extends Transcript {
  readonly agent: string;
  /** As in the catalog's listing. */
  readonly changedAt?: number;
}

export interface Discovery {
  /** The latest first. */
  readonly sessions: FoundSession[];
  readonly failed: BadFile[];
  /** Those of `failed` that are in an agent's own folders. */
  readonly unreadable: AgentsBadFile[];
  /** The transcripts in the agents' own folders that are another project's, and are not known to change this one. */
  readonly elsewhere: FoundTranscript[];
}

interface Search {
  readonly catalog: TranscriptCatalog;
  readonly skipsSettled: boolean | undefined;
  readonly failed: BadFile[];
  readonly unreadable: AgentsBadFile[];
}

/** A quick search opens so many of the transcripts that are filed under other projects: the latest. */
const LATEST_ELSEWHERE = 100;

/** The transcripts of this repository, its worktrees and its subdirectories, and of those who visit it, by session. */
export async function findTranscripts(repository: Repository, query: TranscriptQuery = {}): Promise<Discovery> {
  using catalog = new TranscriptCatalog(repository);
  const discovery = await discover(repository, catalog, query);
  await catalog.save();
  return discovery;
}

/** `findTranscripts` for a caller that opens and saves the catalog itself. */
export async function discover(
  repository: Repository,
  catalog: TranscriptCatalog,
  query: TranscriptQuery,
): Promise<Discovery> {
  const sources = await loadSources();
  const search: Search = { catalog, skipsSettled: query.skipsSettled, failed: [], unreadable: [] };
  const all =
    query.path === undefined
      ? await searchAgentFolders(repository, sources, query, search)
      : await transcriptsAt(candidatesAt(query.path, [...sources.values()]), sources, search);
  const wanted = all.filter(({ agent }) => (query.agent ?? agent) === agent);
  const { taken, elsewhere } = await sortOut(repository, wanted, query, {
    sources,
    catalog,
    isQuick: query.skipsSettled,
  });
  const bySession = groupBy(taken, sessionKeyOf);
  const since = query.since === undefined ? -Infinity : Date.parse(query.since);
  const sessions = [...bySession.values()].flatMap(sessionOf).filter(({ modifiedAt }) => modifiedAt >= since);
  sessions.sort((a, b) => b.modifiedAt - a.modifiedAt);
  return {
    sessions: query.path === undefined ? sessions : withForeignMarked(sessions, repository, sources),
    failed: search.failed,
    unreadable: search.unreadable,
    elsewhere,
  };
}

/** This repository's sessions that the agents have kept and libra has not. A forgotten one is not among them. */
export async function findUnimported(repository: Repository): Promise<FoundSession[]> {
  const { sessions } = await findTranscripts(repository, { skipsSettled: true });
  if (sessions.length === 0) return [];
  using store = new TraceStore(repository);
  const stored = new Set((await store.refs()).map(stemOf));
  return sessions.filter((session) => !stored.has(stemOf(session)));
}

export async function loadSources(): Promise<Sources> {
  const loading = agents.map(async (agent) =>
    agent.transcripts ? [[agent.name, await agent.transcripts()] as const] : [],
  );
  return new Map((await Promise.all(loading)).flat());
}

async function searchAgentFolders(
  repository: Repository,
  sources: Sources,
  query: TranscriptQuery,
  search: Search,
): Promise<FoundTranscript[]> {
  const roots = workTreesOf(repository);
  let found: FoundTranscript[] = [];
  for (const [agent, source] of sources) {
    if ((query.agent ?? agent) !== agent) continue;
    const paths = source.locate(repository.env, roots);
    const failedBefore = search.failed.length;
    found = found.concat(await transcriptsAt(paths, new Map([[agent, source]]), search));
    for (const file of search.failed.slice(failedBefore)) search.unreadable.push({ ...file, agent });
    if (source.ignoresRoots) continue;
    // A session under another project's name may be a sibling's, or this one's by way of a symlink.
    const near = new Set(paths);
    const others = source.locate(repository.env, undefined).filter((path) => !near.has(path));
    const opened = query.skipsSettled ? await latestOf(others, agent, search.catalog) : others;
    found = found.concat(await transcriptsAt(opened, new Map([[agent, source]]), { ...search, failed: [] }));
  }
  if (!query.skipsSettled) await search.catalog.prune();
  return found;
}

/** The latest of the paths that are not settled. The rest are settled unopened, and left to a full search. */
async function latestOf(paths: readonly string[], agent: string, catalog: TranscriptCatalog): Promise<string[]> {
  const timeOf = (path: string): number => unlessSystemError(() => statSync(path).mtimeMs) ?? 0;
  const dated = (await catalog.load(paths, true)).map((path) => ({ path, at: timeOf(path) }));
  const latestFirst = dated.sort((a, b) => b.at - a.at).map(({ path }) => path);
  for (const path of latestFirst.splice(LATEST_ELSEWHERE)) catalog.passOver(path, agent);
  return latestFirst;
}

/** Tells the transcripts to take from the rest. A path is taken whole, but a visitor in it is still only a visitor. */
async function sortOut(
  repository: Repository,
  transcripts: readonly FoundTranscript[],
  { path }: TranscriptQuery,
  search: VisitorSearch,
): Promise<{ taken: FoundTranscript[]; elsewhere: FoundTranscript[] }> {
  const isHere = projectFilter(repository, workTreesOf(repository));
  const here = new Set(transcripts.filter(({ cwd }) => cwd !== undefined && isHere(cwd)));
  const own = new Set(Array.from(here, sessionKeyOf));
  const others = transcripts.filter((one) => one.cwd !== undefined && !own.has(sessionKeyOf(one)));
  const visits = await findVisitors(repository, others, search);
  const visitors = new Set(Array.from(visits.keys(), sessionKeyOf));
  const isTaken = (one: FoundTranscript): boolean =>
    path !== undefined || here.has(one) || visitors.has(sessionKeyOf(one));
  return {
    taken: transcripts.filter(isTaken).map((one) => ({ ...one, changedAt: visits.get(one) })),
    elsewhere: transcripts.filter((one) => one.cwd !== undefined && !isTaken(one)),
  };
}

/** A path that cannot be read is reported, and does not stop the others. */
async function transcriptsAt(
  paths: readonly string[],
  sources: Sources,
  { catalog, skipsSettled, failed }: Search,
): Promise<FoundTranscript[]> {
  const found: FoundTranscript[] = [];
  for (const path of await catalog.load(paths, skipsSettled)) {
    try {
      const listing = await listingOf(path, sources, catalog);
      if (!listing) continue;
      for (const transcript of listing.transcripts) {
        if (isStorableId(transcript.sessionId)) found.push({ ...transcript, agent: listing.agent, path });
        else failed.push({ path, message: 'its session id is too long, or is not text' });
      }
    } catch (error) {
      if (!(error instanceof LibraError || isSystemError(error))) throw error;
      failed.push({ path, message: error.message });
    }
  }
  return found;
}

function withForeignMarked(
  sessions: readonly FoundSession[],
  repository: Repository,
  sources: Sources,
): FoundSession[] {
  const found = new Set(sessions.map(({ agent }) => agent));
  const own = new Set([...found].flatMap((agent) => sources.get(agent)?.locate(repository.env, undefined) ?? []));
  return sessions.map((session) => ({ ...session, isForeign: !session.files.some(({ path }) => own.has(path)) }));
}

function sessionOf(transcripts: readonly FoundTranscript[]): FoundSession[] {
  // The session's own transcript comes first: a subagent's has a longer path, or is smaller.
  const files = transcripts.toSorted((a, b) => depthOf(a) - depthOf(b) || b.size - a.size);
  const modifiedAt = files.reduce((latest, file) => Math.max(latest, file.modifiedAt), 0);
  const changedAt = files.reduce((latest, file) => Math.max(latest, file.changedAt ?? 0), 0);
  return files.slice(0, 1).map(({ agent, sessionId: id, cwd: startedIn = '' }) => {
    return { agent, id, files, modifiedAt, ...(changedAt > 0 && { visit: { startedIn, changedAt } }) };
  });
}

const sessionKeyOf = ({ agent, sessionId }: FoundTranscript): string => `${agent} ${sessionId}`;

const depthOf = ({ path }: Transcript): number => path.split(/[\\/]/).length;
