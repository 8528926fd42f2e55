import type { TranscriptSource } from '../agents/source.ts';
import { peekBranch } from '../git/head.ts';
import type { IgnoredFiles } from '../git/ignored.ts';
import { findRepository, workTreesOf, type Repository } from '../git/repository.ts';
import type { AgentTraceEvent, GitContext, RedactedEvent, SessionKey } from '../model/event.ts';
import { knownSecrets, secretValues } from '../redact/known-secrets.ts';
import type { Redactor } from '../redact/redactor.ts';
import { pastOptOuts, wasOptedOut, type PastOptOut } from '../settings/past-opt-outs.ts';
import { logFailure } from '../store/failure-log.ts';
import type { JournalEntry } from '../store/journal-reader.ts';
import { cached } from '../support/collections.ts';
import { userHome } from '../support/home.ts';
import { mapStrings } from '../support/strings.ts';
import { homeShortener } from '../text/home.ts';
import { normalise } from '../text/paths.ts';
import type { Deduplicator } from './deduplicate/deduplicator.ts';
import { Boundary } from './privacy/boundary.ts';
import { safePrints } from './privacy/prints.ts';
import { SessionSecrets } from './privacy/session-secrets.ts';
import type { Site, SitedRecord } from './privacy/site.ts';
import { withholdFiles } from './privacy/withhold.ts';
import { isHooked, type Progress } from './progress.ts';
import {
  nothingRead,
  readTranscripts,
  recallSecrets,
  type TranscriptJob,
  type TranscriptRead,
} from './transcript/read.ts';
import { selectVisit } from './visits/select.ts';
import { visitedFrom } from './visits/visit.ts';

export interface GatherJob {
  readonly repository: Repository;
  readonly session: SessionKey;
  readonly progress: Pick<Progress, 'cursors' | 'roots' | 'secrets' | 'secretEvents' | 'visit'>;
  readonly entries: readonly JournalEntry[];
  readonly source: TranscriptSource | undefined;
  readonly redactor: Redactor;
  readonly deduplicator: Deduplicator;
  readonly ignored: IgnoredFiles;
  /** What the hooks could not find out. */
  readonly git: GitContext;
  /** Take turns wherever they ran, not only those in this repository. */
  readonly anyProject?: boolean;
  /** Take no record from the transcripts. They are still searched for the secrets that the journal may repeat. */
  readonly journalOnly?: boolean;
  /** Secrets that the caller has found. */
  readonly found?: ReadonlySet<string>;
  /** Those of the seal's step before, which spare this one from reading the transcripts again for them. */
  readonly earlierSecrets?: SessionSecrets;
}

export interface Gathered {
  /** As they may be stored, the journal's first. Some may be stored already. */
  readonly records: RedactedEvent[];
  readonly read: TranscriptRead;
  readonly secrets: SessionSecrets;
}

/** Reads a session's journal and what is new in its transcripts, and takes out all that is private. */
export async function gather(job: GatherJob): Promise<Gathered> {
  const { repository, session, progress, entries, redactor, deduplicator } = job;
  const roots = [...new Set([...workTreesOf(repository), ...progress.roots])];
  const here: Site = { home: normalise(userHome(repository.env), '/'), isLocal: true, rootsFor: () => roots };
  const secrets = new SessionSecrets(session, redactor, progress);
  if (job.earlierSecrets) secrets.inherit(job.earlierSecrets);
  secrets.add(undefined, job.found ?? []);
  secrets.addPrints(entries.flatMap(({ run }) => run?.secrets ?? []));
  // A session that was only ever imported has no roots, and no hook has seen its agent's environment.
  if (isHooked(progress)) secrets.addPrints(safePrints(session, secretsAround(repository)));

  const guards = new Map(
    entries.flatMap(({ records }) => records.flatMap(({ id, guard }) => (guard ? [[id, guard]] : []))),
  );
  const startedIn = visitedFrom(repository, session);
  // The transcript's branch is another repository's. This one's is known only to a seal that follows a hook.
  const visit =
    startedIn === undefined ? undefined : { startedIn, branch: entries.length > 0 ? branchOf(job) : undefined };
  const read = await readAndRecall(job, { ...job, author: job.git.author, roots, here, secrets, guards, visit });
  const fromHooks = entries.flatMap(({ run, records }) =>
    records.map((record) => {
      const guard = guards.get(record.id);
      const completed = { ...withGit(record, job), ...(guard && { guard }) };
      const cwd = run?.cwd ?? run?.roots[0] ?? repository.workTree;
      return { record: redactor.event(completed, [], { cwd }), site: here, cwd };
    }),
  );

  const boundary = new Boundary(repository, job.ignored, redactor);
  const optOuts = optOutsFor(job, startedIn);
  const fromTranscripts = read.records.filter(({ record }) => !wasOptedOut(optOuts, session.agent, record.at));
  const sited = await withholdFiles([...fromHooks, ...fromTranscripts], boundary, (id) =>
    deduplicator.markOf(id, 'withheld'),
  );
  secrets.recogniseIn(() => sited.map(({ record }) => JSON.stringify(record)));
  return { records: withoutHomes(sited).map((record) => secrets.removeFrom(record)), read, secrets };
}

async function readAndRecall(job: GatherJob, reading: TranscriptJob): Promise<TranscriptRead> {
  const { repository, session, source, progress, journalOnly } = job;
  const readAll = async (): Promise<TranscriptRead> => {
    if (!source) return nothingRead(progress.cursors);
    if (!job.earlierSecrets) await recallSecrets(source, progress, reading);
    const read = await readTranscripts(source, progress.cursors, reading);
    const { visit } = reading;
    return visit ? selectVisit(source, read, progress, reading, visit.startedIn) : read;
  };
  if (!journalOnly) return readAll();
  // A transcript that cannot be read must not hold up what the hooks saw.
  await readAll().catch((error: unknown) => logFailure(repository, session, 'seal', error));
  return nothingRead(progress.cursors);
}

/**
 * What an agent writes after its last hook, as when it crashes, is sealed by a process that lacks its environment, and
 * a .env file may have changed by then.
 */
function secretsAround({ workTree, env }: Repository): string[] {
  return secretValues(knownSecrets(workTree, env));
}

/** An import may be asked for what this clone had opted out of, but not for what the clone where a visitor started had. */
function optOutsFor({ repository, progress }: GatherJob, startedIn: string | undefined): PastOptOut[] {
  const start = startedIn === undefined ? undefined : findRepository(startedIn, repository.env);
  return [...(isHooked(progress) ? pastOptOuts(repository) : []), ...(start ? pastOptOuts(start) : [])];
}

function branchOf({ repository, git }: GatherJob): string | undefined {
  return git.branch ?? peekBranch(repository);
}

function withGit(record: AgentTraceEvent, { git, deduplicator }: GatherJob): AgentTraceEvent {
  return record.git && !deduplicator.knows(record.id) ? { ...record, git: { ...git, ...record.git } } : record;
}

function withoutHomes(sited: readonly SitedRecord[]): RedactedEvent[] {
  const shorteners = new Map<string, (text: string) => string>();
  return sited.map(({ record, site: { home } }) => {
    if (home === undefined || record.kind === 'usage') return record;
    return mapStrings(
      record,
      cached(shorteners, home, () => homeShortener(home)),
    );
  });
}
