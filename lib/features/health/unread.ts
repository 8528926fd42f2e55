import { sourceOf } from '../../agents/registry.ts';
import type { Cursor, TranscriptSource } from '../../agents/source.ts';
import type { FoundSession } from '../../capture/import/discover.ts';
import { readProgress } from '../../capture/progress.ts';
import type { Repository } from '../../git/repository.ts';

const FIRST_STEP_BYTES = 16 * 1024;
const CONVERSATION = new Set(['prompt', 'reply', 'tool-use']);

/**
 * Whether a session's transcripts say something that no seal has read. They also grow by bookkeeping,
 * and one that `resume` has rebuilt holds nothing new until the agent goes on with it.
 */
export async function hasUnread(repository: Repository, session: FoundSession, isStored: boolean): Promise<boolean> {
  const source = await sourceOf(session.agent);
  const cursors = isStored ? readProgress(repository, session)?.cursors : {};
  if (!source || !cursors) return false;
  for (const { path } of session.files) if (await saysMore(source, path, session.id, cursors[path])) return true;
  return false;
}

async function saysMore(source: TranscriptSource, path: string, sessionId: string, from: Cursor): Promise<boolean> {
  for (let cursor = from, budget = FIRST_STEP_BYTES; ; budget *= 2) {
    let hasSpoken = false;
    const result = await source.read({ path, sessionId, cursor, budget }, ({ kind }) => {
      hasSpoken ||= CONVERSATION.has(kind);
    });
    if (hasSpoken || !result?.hasMore) return hasSpoken;
    cursor = result.cursor;
  }
}
