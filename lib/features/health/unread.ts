import { agentNamed } from '../../agents/registry.ts';
import { readProgress } from '../../capture/progress.ts';
import { advance, openCursor } from '../../capture/transcript/cursor.ts';
import { withTranscript } from '../../capture/transcript/sample.ts';
import type { Repository } from '../../git/repository.ts';
import type { FoundSession } from '../../capture/import/discover.ts';

const STEP_BYTES = 16 * 1024;
const SPOKEN = new Set(['prompt', 'reply', 'tool-use']);

/**
 * Whether a session's transcripts say something that no seal has read. They also grow by bookkeeping,
 * and one that `resume` has rebuilt holds nothing new until the agent goes on with it.
 */
export async function hasUnread(repository: Repository, session: FoundSession, isStored: boolean): Promise<boolean> {
  const format = await agentNamed(session.agent).transcripts?.();
  const cursors = isStored ? readProgress(repository, session)?.cursors : {};
  if (!format || !cursors) return false;
  return session.files.some(({ path }) =>
    withTranscript(path, (fd) => {
      const cursor = openCursor({ fd, path }, format, session.id, cursors[path]);
      let hasSpoken = false;
      let hasMore = true;
      while (cursor && hasMore && !hasSpoken) {
        ({ hasMore } = advance(fd, cursor, format, STEP_BYTES, ({ kind }) => (hasSpoken ||= SPOKEN.has(kind))));
      }
      return hasSpoken;
    }),
  );
}
