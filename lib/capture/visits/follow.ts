import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findAgent } from '../../agents/registry.ts';
import { readLocal, writeLocal } from '../../git/local.ts';
import { findRepository, type Repository } from '../../git/repository.ts';
import { unlessSystemError } from '../../model/errors.ts';
import type { SessionKey } from '../../model/event.ts';
import { holdsHome, isRecorded } from '../../settings/recorded.ts';
import { appendToJournal } from '../../store/journal.ts';
import { cached } from '../../support/collections.ts';
import { DAY_MS } from '../../support/durations.ts';
import type { Env } from '../../support/environment.ts';
import { listPaths, removeOlderThan } from '../../support/files.ts';
import { isMidTurn } from '../progress.ts';
import { repositoryHolding } from '../real-path.ts';
import { followedPath } from './notice.ts';
import { Survey, surveySession } from './survey.ts';
import { noteVisit } from './visit.ts';

export interface FollowedSession {
  readonly session: SessionKey;
  readonly startedIn: string;
  readonly transcripts: readonly string[];
  /** The repository that records all of it, if one does. */
  readonly home?: Repository;
}

/** A session that goes on after this long is surveyed again from its start. */
const KEPT_FOR_MS = 7 * DAY_MS;
const USUAL_LAG_MS = 100;

/** Finds the other recorded repositories that a session has changed, and journals a run in each for a seal to take up. */
export async function journalVisits(followed: FollowedSession, env: Env): Promise<Repository[]> {
  const { session, startedIn, transcripts, home } = followed;
  const agent = findAgent(session.agent);
  const source = await agent?.transcripts?.();
  if (!agent || !source || transcripts.length === 0) return [];
  // With a home, the seal there has already waited for the turn to reach the transcript.
  if (!home) await sleep(source.lagMs ?? USUAL_LAG_MS);

  const workTrees = new Map<string, string | undefined>();
  const workTreeOf = (path: string): string | undefined =>
    cached(workTrees, path, () => {
      const found = repositoryHolding(path);
      const isOther = found && found.commonDir !== home?.commonDir && found.workTree !== found.gitDir;
      return isOther && !holdsHome(found, env) ? found.workTree : undefined;
    });
  const path = followedPath(env, session, home);
  const earlier = readLocal(Survey, path);
  const survey = await surveySession({ session, source, transcripts, startedIn, env, workTreeOf }, earlier);
  // The survey is kept only to save reading, so a folder that cannot be written stops nothing.
  unlessSystemError(() => {
    writeLocal(path, survey);
    if (!earlier) removeOlderThan(KEPT_FOR_MS, listPaths(dirname(path)));
  });

  const changed = [...new Set(survey.changes.flatMap((change) => change.workTrees))];
  // A visit's turn runs for as long as it does at home, and an automatic push waits for its end.
  const verb = home && isMidTurn(home, session) ? 'prompt' : 'stop';
  const at = new Date().toISOString();
  return changed.flatMap((workTree) => {
    const repository = findRepository(workTree, env);
    if (repository?.workTree !== workTree || !isRecorded(repository, agent, env)) return [];
    const journalled = unlessSystemError(() => {
      noteVisit(repository, session, startedIn);
      appendToJournal(repository, session, { verb, at, roots: [workTree], transcripts }, []);
      return repository;
    });
    return journalled ?? [];
  });
}
