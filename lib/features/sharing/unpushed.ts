import type { Manifest, TraceStore } from '../../store/trace-store.ts';
import { recordsBeyond } from './merge.ts';
import { unlessDamaged } from './outcome.ts';
import { eventIdOf } from '../../store/segment-line.ts';

/** How many of a session's events are not whole in any of the commits that remotes are known to have held. */
export async function countUnpushed(store: TraceStore, manifest: Manifest, held: readonly string[]): Promise<number> {
  if (held.includes(manifest.commit)) return 0;
  // `git gc` may have removed one of these commits, which then counts as never pushed.
  const read = await Promise.all(held.map((commit) => store.manifest({ ...manifest, commit }).catch(unlessDamaged)));
  const pushed = { ...manifest, segments: read.flatMap((shared) => shared?.segments ?? []) };
  // The record of a rewind holds nobody's work.
  const records = (await recordsBeyond(store, manifest, pushed)).filter(({ fields }) => fields?.kind !== 'rewind');
  return new Set(records.map(eventIdOf)).size;
}
