import { loadProgress, readProgress, saveProgress } from '../../capture/progress.ts';
import type { SessionKey } from '../../model/event.ts';
import type { TraceStore } from '../../store/trace-store.ts';
import { rememberRemoved } from './text/fingerprints.ts';

/**
 * To be called once a session is rewritten. It remembers what was taken out, and points the seal's progress at the new
 * commit while keeping its place in the transcripts, so that the old text is not read from them again.
 */
export async function noteRewritten(store: TraceStore, session: SessionKey, removed: readonly string[]): Promise<void> {
  rememberRemoved(store.repository, session, removed);
  if (!readProgress(store.repository, session)) return;
  const progress = await loadProgress(store, session);
  if (progress !== 'forgotten') saveProgress(store.repository, session, progress);
}
