import { statSync } from 'node:fs';
import { agents } from '../../agents/registry.ts';
import { projectFilter } from '../transcript/project.ts';
import { workTreesOf, type Repository } from '../../git/repository.ts';
import { hasCode, messageOf } from '../../model/errors.ts';
import type { SessionKey } from '../../model/event.ts';
import { isStorableId, stemOf } from '../../store/layout.ts';
import { TraceStore } from '../../store/trace-store.ts';
import { groupBy } from '../../support/collections.ts';
import { candidatesAt, whyNotTranscript } from './candidates.ts';
import { Identities, type AgentFormat, type Identity, type TranscriptFile } from './identities.ts';

export interface TranscriptQuery {
  /** A file or folder to take whole, in place of this repository's transcripts in the agents' own folders. */
  readonly path?: string;
  readonly agent?: string;
  /** Sessions with a transcript that was written at or after this time. */
  readonly since?: string;
  /** Files in the agents' own folders that are not to be looked at. */
  readonly except?: ReadonlySet<string>;
}

export interface FoundSession extends SessionKey {
  readonly files: readonly TranscriptFile[];
  /** When the latest of its files was written, in milliseconds. */
  readonly modifiedAt: number;
}

export interface BadFile {
  readonly path: string;
  readonly message: string;
}

export interface Discovery {
  /** The latest first. */
  readonly sessions: FoundSession[];
  readonly failed: BadFile[];
  /** The files in the agents' own folders that are another project's. */
  readonly elsewhere: string[];
}

type Sighting = Identity & { readonly file: TranscriptFile };

/** The transcripts of this repository, its worktrees and its subdirectories, by session. */
export async function findTranscripts(repository: Repository, query: TranscriptQuery = {}): Promise<Discovery> {
  const formats = await loadFormats();
  const failed: BadFile[] = [];
  const elsewhere: string[] = [];
  const isWanted = ({ agent }: { agent: string }): boolean => (query.agent ?? agent) === agent;
  const sightings =
    query.path === undefined
      ? formats.filter(isWanted).flatMap((format) => sightOwn(repository, format, query.except, { failed, elsewhere }))
      : sight(candidatesAt(query.path, formats), formats, new Identities(repository, 'path'), failed).filter(isWanted);
  const since = query.since === undefined ? -Infinity : Date.parse(query.since);
  const sessions = [...groupBy(sightings, stemOf).values()].flatMap(sessionOf);
  return {
    sessions: sessions.filter(({ modifiedAt }) => modifiedAt >= since).sort((a, b) => b.modifiedAt - a.modifiedAt),
    failed,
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

async function loadFormats(): Promise<AgentFormat[]> {
  const formats = agents.map(async (agent) =>
    agent.transcripts ? [{ ...(await agent.transcripts()), agent: agent.name }] : [],
  );
  return (await Promise.all(formats)).flat();
}

function sightOwn(
  repository: Repository,
  format: AgentFormat,
  except: TranscriptQuery['except'],
  { failed, elsewhere }: Omit<Discovery, 'sessions'>,
): Sighting[] {
  const roots = workTreesOf(repository);
  const isHere = projectFilter(repository, roots);
  const paths = format.locate(repository.env, roots).filter((path) => !except?.has(path));
  const identities = new Identities(repository, except ? `${format.agent}-some` : format.agent);
  const here: Sighting[] = [];
  for (const sighting of sight(paths, [format], identities, failed)) {
    if (sighting.cwd !== undefined && isHere(sighting.cwd)) here.push(sighting);
    else if (sighting.cwd !== undefined) elsewhere.push(sighting.file.path);
  }
  return here;
}

function sight(
  paths: readonly string[],
  formats: readonly AgentFormat[],
  identities: Identities,
  failed: BadFile[],
): Sighting[] {
  const sightings: Sighting[] = [];
  for (const path of paths) {
    try {
      const { size, mtimeMs: modifiedAt } = statSync(path);
      const file = { path, size, modifiedAt };
      const identity = identities.of(file, formats);
      const message = identity ? whyNotStorable(identity) : whyNotTranscript(path, formats);
      if (message) failed.push({ path, message });
      else if (identity) sightings.push({ ...identity, file });
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR')) failed.push({ path, message: messageOf(error) });
    }
  }
  identities.save();
  return sightings;
}

function whyNotStorable({ id }: Identity): string | undefined {
  return isStorableId(id) ? undefined : 'its session id is too long, or is not text';
}

function sessionOf(sightings: readonly Sighting[]): FoundSession[] {
  // A subagent's file has a longer path than the session's own, or is smaller.
  const files = sightings.map(({ file }) => file).sort((a, b) => depthOf(a) - depthOf(b) || b.size - a.size);
  const modifiedAt = files.reduce((latest, file) => Math.max(latest, file.modifiedAt), 0);
  return sightings.slice(0, 1).map(({ agent, id }) => ({ agent, id, files, modifiedAt }));
}

const depthOf = ({ path }: TranscriptFile): number => path.split(/[\\/]/).length;
