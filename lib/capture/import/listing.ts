import type { Transcript, TranscriptSource } from '../../agents/source.ts';
import type { PathListing } from '../../index/transcripts.ts';
import { LibraError } from '../../model/errors.ts';
import type { TranscriptCatalog } from './catalog.ts';

/** By the agent's name. */
export type Sources = ReadonlyMap<string, TranscriptSource>;

/** What a path holds, from the catalog unless it has changed; undefined if it is gone or plainly no transcript. Throws if it cannot be read. */
export async function listingOf(
  path: string,
  sources: Sources,
  catalog: TranscriptCatalog,
): Promise<PathListing | undefined> {
  const known = catalog.get(path);
  if (known && sources.get(known.agent)?.versionOf(path) === known.version) return known;
  // Every source gets a quick look first, so that none searches the whole of a large file that is another's.
  for (const quick of sources.size > 1 ? [true, false] : [false]) {
    for (const [agent, source] of sources) {
      const version = source.versionOf(path);
      if (version === undefined) return undefined;
      const transcripts = await source.list(path, { quick });
      if (!transcripts) continue;
      const listing = { agent, version, transcripts: withKnown(transcripts, known) };
      catalog.set(path, listing);
      return listing;
    }
  }
  if ([...sources.values()].some((source) => source.isStray?.(path))) return undefined;
  throw new LibraError('bad-transcript', 'it is not a transcript of an agent that libra reads');
}

/** A path may hold many sessions, and what is known of those that have not changed still holds. */
function withKnown(transcripts: readonly Transcript[], known: PathListing | undefined): PathListing['transcripts'] {
  const earlier = new Map(known?.transcripts.map((one) => [one.sessionId, one]));
  return transcripts.map(({ sessionId, cwd, size, modifiedAt }) => {
    const before = earlier.get(sessionId);
    return before?.size === size && before.modifiedAt === modifiedAt ? before : { sessionId, cwd, size, modifiedAt };
  });
}
