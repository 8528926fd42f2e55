import { sealSession } from '../capture/seal.ts';
import type { Repository } from '../git/repository.ts';
import { messageOf } from '../model/errors.ts';
import { redactorFor } from '../redact/repository.ts';
import { TraceStore } from '../store/trace-store.ts';
import { mapConcurrently } from '../support/collections.ts';
import { findTranscripts, type BadFile, type TranscriptQuery } from './discover.ts';

export interface ImportResult {
  /** Sessions that are new, or had something new. */
  imported: number;
  unchanged: number;
  /** Sessions that were left out because they were forgotten. */
  forgotten: number;
  /** Transcript lines that were torn or too long. */
  skipped_lines: number;
  readonly failed: BadFile[];
}

/** Stores what the agents' transcripts hold and the refs do not. It can be stopped at any point and run again. */
export async function importSessions(
  repository: Repository,
  query: TranscriptQuery,
  onProgress: (done: number, total: number) => void,
): Promise<ImportResult> {
  const redactor = redactorFor(repository.workTree, repository.env);
  const { sessions, failed } = await findTranscripts(repository, query);
  const result: ImportResult = { imported: 0, unchanged: 0, forgotten: 0, skipped_lines: 0, failed };
  using store = new TraceStore(repository);
  let done = 0;
  await mapConcurrently(sessions, 3, async ({ agent, id, files }) => {
    const transcripts = files.map(({ path }) => path);
    try {
      const options = { transcripts, redactor, anyProject: query.path !== undefined };
      const { records, skipped, forgotten } = await sealSession(store, { agent, id }, options);
      result[forgotten ? 'forgotten' : records > 0 ? 'imported' : 'unchanged'] += 1;
      result.skipped_lines += skipped;
    } catch (error) {
      failed.push({ path: transcripts[0] ?? id, message: messageOf(error) });
    }
    onProgress(++done, sessions.length);
  });
  return result;
}
