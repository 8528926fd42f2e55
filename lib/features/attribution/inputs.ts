import type { Repository } from '../../git/repository.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { EvidenceFinder } from './evidence-finder.ts';
import { CommitReader } from './commit-reader.ts';

/** The two things that attribution compares: what sessions wrote, and what commits changed. */
export interface AttributionInputs {
  readonly repository: Repository;
  readonly evidence: EvidenceFinder;
  readonly commitReader: CommitReader;
}

export async function openInputs(sessions: Sessions): Promise<AttributionInputs> {
  const evidence = await EvidenceFinder.open(sessions);
  const commitReader = new CommitReader(sessions.store, (problem) => sessions.problems.push(problem));
  return { repository: sessions.store.repository, evidence, commitReader };
}
