import { existsSync } from 'node:fs';
import type { Draft } from '../../agents/agent.ts';
import type { Cursor, TakeDraft, TranscriptSource } from '../../agents/source.ts';
import type { Repository } from '../../git/repository.ts';
import type { Guard, RedactedEvent } from '../../model/event.ts';
import { cached } from '../../support/collections.ts';
import { homeAround } from '../../text/home.ts';
import { normalise, relativeToRoots } from '../../text/paths.ts';
import type { Deduplicator } from '../deduplicate/deduplicator.ts';
import type { Misreading } from '../misread.ts';
import type { SessionSecrets } from '../privacy/session-secrets.ts';
import type { Site, SitedRecord } from '../privacy/site.ts';
import type { Progress } from '../progress.ts';
import { realPathOf } from '../real-path.ts';
import { stamp, type StampContext } from '../stamp.ts';
import { changesOf } from '../visits/changes.ts';
import { projectFilter } from './project.ts';
import { RecordedRoots } from './recorded-roots.ts';

export interface TranscriptJob extends Omit<StampContext, 'source' | 'found'> {
  readonly repository: Repository;
  readonly here: Site;
  readonly deduplicator: Deduplicator;
  readonly secrets: SessionSecrets;
  /** The guards of the calls that are not stored yet. Reading adds to them. */
  readonly guards: Map<string, Guard>;
  readonly author: string | undefined;
  /** Take turns wherever they ran, not only those in this repository. */
  readonly anyProject?: boolean;
  /** For a session that only visits this repository. Its turns elsewhere are read too, for the caller to choose from. */
  readonly visit?: { readonly startedIn: string; readonly branch: string | undefined };
}

export interface TranscriptRead {
  readonly records: SitedRecord[];
  readonly cursors: Record<string, Cursor>;
  /** For each path that was read to its end, its version as reading began. */
  readonly versions: Record<string, string | undefined>;
  readonly visit?: Progress['visit'];
  misread?: Misreading;
  skipped: number;
  hasMore: boolean;
}

/** One seal reads this much, which bounds its memory and the size of a segment. A longer backlog takes several. */
const BUDGET_BYTES = 8 * 1024 * 1024;
/** Secrets are looked up in steps of this size, so that reading stops soon after the last one. */
const RECALL_BYTES = 256 * 1024;

export function nothingRead(cursors: Readonly<Record<string, Cursor>>): TranscriptRead {
  return { records: [], cursors: { ...cursors }, versions: {}, skipped: 0, hasMore: false };
}

/** Reads a session's transcripts, and their companions, on from these cursors. */
export async function readTranscripts(
  source: TranscriptSource,
  cursors: Readonly<Record<string, Cursor>>,
  job: TranscriptJob,
): Promise<TranscriptRead> {
  const read = nothingRead(cursors);
  const paths = new Set(Object.keys(cursors));
  let budget = BUDGET_BYTES;
  for (const path of paths) {
    if (read.hasMore) break;
    const version = source.versionOf(path);
    const request = { path, sessionId: job.session.id, cursor: cursors[path], budget };
    const result = await source.read(request, collectInto(read.records, job, source));
    if (!result?.hasMore) read.versions[path] = version;
    if (!result) continue;
    budget -= result.bytes;
    read.cursors[path] = result.cursor;
    read.misread ??= result.misread && { path, ...result.misread };
    read.skipped += result.skipped;
    read.hasMore = result.hasMore;
    for (const companion of result.companions ?? []) paths.add(companion);
  }
  return read;
}

/** Reads again the events in which earlier seals found secrets, or every event if they did not keep track. */
export async function recallSecrets(
  source: TranscriptSource,
  { cursors, secretEvents }: Pick<Progress, 'cursors' | 'secretEvents'>,
  job: TranscriptJob,
): Promise<void> {
  const [wanted, missing] = [secretEvents && new Set(secretEvents), new Set(secretEvents)];
  const now = new Date().toISOString();
  const take = (draft: Draft): void => {
    const { id = '', tool } = draft;
    if (wanted && !wanted.has(id)) return;
    stampAndLearn(draft, job, job.roots, now);
    // A call's output comes after its input, under the same id.
    if (!tool || tool.output !== undefined) missing.delete(id);
  };
  for (const [path, reached] of Object.entries(cursors)) {
    if (reached === null && !wanted) continue;
    for (let cursor: Cursor = null, hasMore = true; hasMore && (!wanted || missing.size > 0);) {
      const result = await source.read({ path, sessionId: job.session.id, cursor, budget: RECALL_BYTES }, take);
      [cursor, hasMore] = [result?.cursor, result?.hasMore ?? false];
    }
  }
}

/** Stamps the drafts of one transcript, and keeps those of the turns that ran here. */
function collectInto(records: SitedRecord[], job: TranscriptJob, { reader }: TranscriptSource): TakeDraft {
  const { repository, roots, anyProject, visit } = job;
  const isHere = anyProject && !visit ? () => true : projectFilter(repository, roots);
  const now = new Date().toISOString();
  const sites = new Map<string | undefined, Site>();
  return (draft, startedIn) => {
    Object.assign(draft, { reader });
    if (visit && (draft.project === undefined || !isHere(draft.project)))
      return void records.push(visiting(draft, draft.cwd ?? draft.project ?? startedIn ?? visit.startedIn, job, now));
    // Another project's turn is not stored, but a later turn may repeat its secrets.
    if (draft.project !== undefined && !isHere(draft.project)) return void stampAndLearn(draft, job, roots, now);
    const start = anyProject ? startedIn : (draft.project ?? startedIn);
    const started = cached(sites, start, () => siteOf(start, job));
    // A session may have gone on with another person, on another machine.
    const moved =
      started.isLocal || draft.project === undefined || draft.project === start ? undefined : homeAround(draft.project);
    const site = moved === undefined ? started : { ...started, home: moved };
    const cwd = draft.cwd ?? start ?? repository.workTree;
    const paths = site.isLocal ? draft.paths?.map((path) => spelledHere(path, cwd, roots)) : draft.paths;
    const placed = paths?.length ? site.rootsFor(paths, cwd) : roots;
    records.push({ record: stampAndLearn(Object.assign(draft, paths && { paths }), job, placed, now), site, cwd });
  };
}

/** A visit has no checkpoints to name the files that its commands write, so each command names its own. */
function visiting(draft: Draft, cwd: string, job: TranscriptJob, now: string): SitedRecord {
  const { session, here, roots, visit, deduplicator } = job;
  const { id = '', kind, tool } = draft;
  const changes =
    tool?.input === undefined ? undefined : changesOf(session.agent, tool, { cwd, home: here.home ?? '/~' });
  const named = changes?.isCommand ? changes.files : draft.paths;
  const paths = named?.map((path) => spelledHere(path, cwd, roots));
  const git = kind === 'prompt' && visit?.branch && !deduplicator.knows(id) ? { branch: visit.branch } : undefined;
  return {
    record: stampAndLearn({ ...draft, cwd, paths, git }, job, roots, now),
    site: { ...here, isVisited: true },
    cwd,
  };
}

/** A path that reaches a work tree through a symlink, as the work tree itself spells it. */
function spelledHere(path: string, cwd: string, roots: readonly string[]): string {
  if (relativeToRoots(path, roots, cwd) !== undefined) return path;
  const real = realPathOf(normalise(path, cwd));
  return relativeToRoots(real, roots) === undefined ? path : real;
}

/** The machine on which a session was started in `start`. */
function siteOf(start: string | undefined, { repository, roots, here }: TranscriptJob): Site {
  const recorded = new RecordedRoots(repository.workTree, roots, start && spelledHere(start, '/', roots));
  const rootsFor: Site['rootsFor'] = (paths, cwd) => recorded.of(paths, cwd);
  const near = here.home === undefined ? roots : [...roots, here.home];
  const isLocal = start === undefined || relativeToRoots(start, near) !== undefined || existsSync(start);
  return isLocal ? { ...here, rootsFor } : { home: homeAround(start), isLocal, rootsFor };
}

function stampAndLearn(draft: Draft, job: TranscriptJob, roots: readonly string[], now: string): RedactedEvent {
  const { session, redactor, secrets, guards } = job;
  const found = new Set<string>();
  const record = stamp(completed(draft, job), { session, source: 'transcript', roots, redactor, found }, now);
  if (record.guard) guards.set(record.id, record.guard);
  secrets.add(draft.id, found);
  return record;
}

/** Adds what the transcript cannot know: the guard on the start of a call, and the author of a prompt. */
function completed(draft: Draft, { deduplicator, guards, author }: TranscriptJob): Draft {
  const { id = '', kind } = draft;
  const guard = kind === 'tool-use' ? (guards.get(id) ?? deduplicator.markOf(id, 'guard')) : undefined;
  if (guard) return { ...draft, guard };
  return kind === 'prompt' && author && !deduplicator.knows(id) ? { ...draft, git: { ...draft.git, author } } : draft;
}
