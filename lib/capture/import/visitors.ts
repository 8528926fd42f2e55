import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import type { TranscriptSource } from '../../agents/source.ts';
import { workTreesOf, type Repository } from '../../git/repository.ts';
import { isSystemError, LibraError } from '../../model/errors.ts';
import { cached } from '../../support/collections.ts';
import { normalise, relativeToRoots } from '../../text/paths.ts';
import { realPathOf } from '../real-path.ts';
import { projectFilter } from '../transcript/project.ts';
import { isOptedOut } from '../visits/opted-out.ts';
import type { TranscriptCatalog } from './catalog.ts';
import type { FoundTranscript } from './discover.ts';
import type { Sources } from './listing.ts';

/** Where a session was started: in a folder that holds the repository, or in any other under its parent folder. */
type Nearness = 'above' | 'beside';

interface Candidate {
  readonly transcript: FoundTranscript;
  readonly startedIn: string;
  readonly nearness: Nearness;
}

export interface VisitorSearch {
  readonly sources: Sources;
  readonly catalog: TranscriptCatalog;
  readonly isQuick: boolean | undefined;
}

/** A quick search reads no more than this of the transcripts that it has not seen before. */
const QUICK = { bytes: 24 * 1024 * 1024, transcripts: 50 };

/**
 * Those of other projects' transcripts that show a change to this repository, each with the time of the last. Only
 * sessions that were started near it are read, and the catalog remembers what was found.
 */
export async function findVisitors(
  repository: Repository,
  elsewhere: readonly FoundTranscript[],
  { sources, catalog, isQuick }: VisitorSearch,
): Promise<Map<FoundTranscript, number>> {
  const possible = elsewhere.filter(({ changedAt }) => changedAt !== 0);
  const candidates = candidatesAmong(possible, workTreesOf(repository));
  const left = isQuick ? { ...QUICK } : { bytes: Infinity, transcripts: Infinity };
  const readChange = changeReader(repository);
  const visitors = new Map<FoundTranscript, number>();
  for (const candidate of candidates) {
    const { transcript, startedIn } = candidate;
    const source = sources.get(transcript.agent);
    let { changedAt } = transcript;
    if (changedAt === undefined && source && left.bytes > 0 && left.transcripts > 0) {
      left.bytes -= transcript.size;
      left.transcripts -= 1;
      changedAt = await readChange(candidate, source).catch(unlessUnreadable);
      catalog.setChangedAt(transcript, changedAt);
    }
    if (changedAt && !isOptedOut(startedIn, transcript.agent)) visitors.set(transcript, changedAt);
  }
  return visitors;
}

/** The likeliest first. A folder that is gone may have been a worktree of this repository, which is no visitor. */
function candidatesAmong(transcripts: readonly FoundTranscript[], roots: readonly string[]): Candidate[] {
  const parents = roots.map((root) => posix.dirname(normalise(root, '/')));
  const nearnessOf = (folder: string): Nearness | undefined => {
    if (!existsSync(folder)) return undefined;
    const real = realPathOf(normalise(folder, '/'));
    if (roots.some((root) => relativeToRoots(root, [real]) !== undefined)) return 'above';
    return relativeToRoots(real, parents) === undefined ? undefined : 'beside';
  };
  const known = new Map<string, Nearness | undefined>();
  const candidates = transcripts.flatMap((transcript) => {
    const { cwd: startedIn = '' } = transcript;
    const nearness = cached(known, startedIn, () => nearnessOf(startedIn));
    return nearness ? { transcript, startedIn, nearness } : [];
  });
  const rank = ({ nearness }: Candidate): number => Number(nearness === 'above');
  return candidates.sort((a, b) => rank(b) - rank(a) || b.transcript.modifiedAt - a.transcript.modifiedAt);
}

/** Makes a function that gives the time of a transcript's last change to the repository, or 0 if it has none. */
function changeReader(repository: Repository): (candidate: Candidate, source: TranscriptSource) => Promise<number> {
  const roots = workTreesOf(repository);
  const isHere = projectFilter(repository, roots);
  const workTreeOf = (path: string): string | undefined => (isHere(path) ? repository.workTree : undefined);
  const clue = clueTo(roots);
  return async ({ transcript: { agent, sessionId, path, modifiedAt }, startedIn, nearness }, source) => {
    const needsClue = nearness === 'beside' && relativeToRoots(startedIn, roots) === undefined;
    if (needsClue && clue && source.mayMention?.(path, clue) === false) return 0;
    const { surveySession } = await import('../visits/survey.ts');
    const session = { agent, id: sessionId };
    const job = { session, source, transcripts: [path], startedIn, env: repository.env, workTreeOf };
    const { changes } = await surveySession(job);
    return changes.reduce((latest, { at }) => Math.max(latest, Date.parse(at) || modifiedAt), 0);
  };
}

/** What a session beside these work trees must write to reach one. Undefined for a name that JSON may spell in many ways. */
function clueTo(roots: readonly string[]): RegExp | undefined {
  const pairs = roots.map((root) => normalise(root, '/').split('/').slice(-2));
  if (pairs.flat().some((name) => !/^[\w.@+-]+$/.test(name))) return undefined;
  const ways = pairs.map((names) => {
    const [parent, name] = names.map((one) => one.replaceAll(/[.+]/g, '\\$&'));
    return String.raw`${name}(?<=(?:(?:\.\.|${parent}|\$\w+|[})"])[\\/]+|cd |-C )${name})`;
  });
  return new RegExp(String.raw`${ways.join('|')}|\.\.[\\/]+[*$]`, 'i');
}

/** Another project's transcript that cannot be read is that project's to report. */
function unlessUnreadable(error: unknown): undefined {
  if (error instanceof LibraError || isSystemError(error)) return undefined;
  throw error;
}
