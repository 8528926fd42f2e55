import { agents } from '../../agents/registry.ts';
import type { Transcript } from '../../agents/source.ts';
import { workTreesOf, type Repository } from '../../git/repository.ts';
import { isSystemError, LibraError } from '../../model/errors.ts';
import type { SessionKey } from '../../model/event.ts';
import { isStorableId, stemOf } from '../../store/layout.ts';
import { TraceStore } from '../../store/trace-store.ts';
import { groupBy } from '../../support/collections.ts';
import { projectFilter } from '../transcript/project.ts';
import { candidatesAt } from './candidates.ts';
import { TranscriptCatalog } from './catalog.ts';
import { listingOf, type Sources } from './listing.ts';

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
}

export interface Discovery {
  /** The latest first. */
  readonly sessions: FoundSession[];
  readonly failed: BadFile[];
  /** Those of `failed` that are in an agent's own folders. */
  readonly unreadable: AgentsBadFile[];
  /** The transcripts in the agents' own folders that are another project's. */
  readonly elsewhere: FoundTranscript[];
}

interface Search {
  readonly catalog: TranscriptCatalog;
  readonly skipsSettled: boolean | undefined;
  readonly failed: BadFile[];
  readonly unreadable: AgentsBadFile[];
}

/** The transcripts of this repository, its worktrees and its subdirectories, by session. */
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
  const { here, elsewhere } =
    query.path === undefined
      ? await searchAgentFolders(repository, sources, query, search)
      : { here: await transcriptsAt(candidatesAt(query.path, [...sources.values()]), sources, search), elsewhere: [] };
  const wanted = here.filter(({ agent }) => (query.agent ?? agent) === agent);
  const bySession = groupBy(wanted, ({ agent, sessionId }) => stemOf({ agent, id: sessionId }));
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
  const { sessions } = await findTranscripts(repository);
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
): Promise<{ here: FoundTranscript[]; elsewhere: FoundTranscript[] }> {
  const roots = workTreesOf(repository);
  let found: FoundTranscript[] = [];
  for (const [agent, source] of sources) {
    if ((query.agent ?? agent) !== agent) continue;
    const paths = source.locate(repository.env, roots);
    const failedBefore = search.failed.length;
    found = found.concat(await transcriptsAt(paths, new Map([[agent, source]]), search));
    for (const file of search.failed.slice(failedBefore)) search.unreadable.push({ ...file, agent });
  }
  if (!query.skipsSettled) await search.catalog.prune();
  const isHere = projectFilter(repository, roots);
  return {
    here: found.filter(({ cwd }) => cwd !== undefined && isHere(cwd)),
    elsewhere: found.filter(({ cwd }) => cwd !== undefined && !isHere(cwd)),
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
      for (const { sessionId, cwd, size, modifiedAt } of listing.transcripts) {
        if (isStorableId(sessionId)) found.push({ agent: listing.agent, path, sessionId, cwd, size, modifiedAt });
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
  const roots = workTreesOf(repository);
  const found = new Set(sessions.map(({ agent }) => agent));
  const own = new Set([...found].flatMap((agent) => sources.get(agent)?.locate(repository.env, roots) ?? []));
  return sessions.map((session) => ({ ...session, isForeign: !session.files.some(({ path }) => own.has(path)) }));
}

function sessionOf(transcripts: readonly FoundTranscript[]): FoundSession[] {
  // The session's own transcript comes first: a subagent's has a longer path, or is smaller.
  const files = transcripts.toSorted((a, b) => depthOf(a) - depthOf(b) || b.size - a.size);
  const modifiedAt = files.reduce((latest, file) => Math.max(latest, file.modifiedAt), 0);
  return files.slice(0, 1).map(({ agent, sessionId }) => ({ agent, id: sessionId, files, modifiedAt }));
}

const depthOf = ({ path }: Transcript): number => path.split(/[\\/]/).length;
