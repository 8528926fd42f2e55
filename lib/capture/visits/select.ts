import type { TranscriptSource } from '../../agents/source.ts';
import { atStart, type Progress } from '../progress.ts';
import { projectFilter } from '../transcript/project.ts';
import { nothingRead, type TranscriptJob, type TranscriptRead } from '../transcript/read.ts';
import { surveySession } from './survey.ts';
import { SurveyedTurns } from './turns.ts';

/**
 * Leaves out of what was read the turns that ran elsewhere and changed nothing here. The survey comes after the reading,
 * so it knows every prompt that was read. If a turn changes this repository after its start was left out, the
 * transcripts are read again from before it.
 */
export async function selectVisit(
  source: TranscriptSource,
  read: TranscriptRead,
  { visit, cursors }: Pick<Progress, 'visit' | 'cursors'>,
  { repository, session, roots }: TranscriptJob,
  startedIn: string,
): Promise<TranscriptRead> {
  const isHere = projectFilter(repository, roots);
  const workTreeOf = (path: string): string | undefined => (isHere(path) ? repository.workTree : undefined);
  const job = { session, source, transcripts: Object.keys(read.cursors), startedIn, env: repository.env, workTreeOf };
  const survey = await surveySession(job, visit?.survey);
  const turns = new SurveyedTurns(survey);

  const passed = visit?.leftOut.findIndex((turn) => turns.isChanging(turn)) ?? -1;
  // Before the session was known to visit, all its turns elsewhere were passed over.
  if (visit ? passed >= 0 : Object.values(cursors).some(Boolean)) {
    const from = visit && passed === visit.leftOut.length - 1 ? visit.beforeLast : undefined;
    const again = nothingRead({ ...atStart(read.cursors), ...from });
    const leftOut = visit?.leftOut.filter((turn) => !turns.isChanging(turn)) ?? [];
    return { ...again, hasMore: true, visit: { survey, leftOut } };
  }
  const leftOut = new Set(visit?.leftOut);
  const records = read.records.flatMap((one) => {
    if (!one.site.isVisited) return one;
    const turn = turns.turnOf(one.record);
    if (!turns.isChanging(turn)) leftOut.add(turn);
    const record = turns.select(one.record);
    return record ? { ...one, record } : [];
  });
  const beforeLast = leftOut.size === visit?.leftOut.length ? visit.beforeLast : cursors;
  return { ...read, records, visit: { survey, leftOut: [...leftOut], beforeLast } };
}
