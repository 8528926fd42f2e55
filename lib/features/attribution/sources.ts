import type { Repository } from '../../git/repository.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { EvidenceFinder } from './evidence-finder.ts';
import { History } from './history.ts';

/** The two things that attribution compares: what sessions wrote, and what commits changed. */
export interface Sources {
  readonly repository: Repository;
  readonly evidence: EvidenceFinder;
  readonly history: History;
}

export async function openSources(sessions: Sessions): Promise<Sources> {
  const evidence = await EvidenceFinder.open(sessions);
  const history = new History(sessions.store, (problem) => sessions.problems.push(problem));
  return { repository: sessions.store.repository, evidence, history };
}
