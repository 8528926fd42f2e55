import { LibraError } from '../../model/errors.ts';
import type { SavedState } from '../../snapshots/store/records.ts';
import type { Located } from './find.ts';

export { dropSavedStates } from '../../snapshots/drop.ts';

/** Throws for a turn's checkpoint, which goes with its session. */
export function savedStateOf({ id, session, saved }: Located): SavedState {
  if (saved) return saved;
  throw new LibraError('not-a-saved-state', `checkpoint ${id} is a turn, not a work tree that a rewind saved`, {
    hint: `Its snapshots expire by themselves, or go with \`libra session forget ${session.id}\`.`,
  });
}
