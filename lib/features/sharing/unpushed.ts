import type { TraceStore } from '../../store/trace-store.ts';
import { recordsBeyond } from './merge.ts';
import { unlessDamaged } from './outcome.ts';
import { eventOf } from './text/line.ts';
import { readVersion, type Version } from './version.ts';

/** How many of a version's events are not whole in any of the commits that remotes are known to have held. */
export async function countUnpushed(store: TraceStore, version: Version, held: readonly string[]): Promise<number> {
  if (held.includes(version.commit)) return 0;
  // git may have collected one since.
  const read = await Promise.all(held.map((commit) => readVersion(store, { ...version, commit }).catch(unlessDamaged)));
  const pushed = { ...version, segments: read.flatMap((shared) => shared?.segments ?? []) };
  return new Set((await recordsBeyond(store, version, pushed)).map(eventOf)).size;
}
