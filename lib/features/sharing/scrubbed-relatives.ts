import type { Repository } from '../../git/repository.ts';
import { sharersOf } from '../../index/sessions.ts';
import type { SessionKey } from '../../model/event.ts';
import { stemOf } from '../../store/layout.ts';
import { listScrubbed } from './text/fingerprints.ts';

/** The scrubbed sessions that one was forked or resumed from. */
export type ScrubbedRelatives = (session: SessionKey & { readonly origin?: string | null }) => SessionKey[];

/**
 * An agent makes a fork from its own transcript, which still holds what a scrub took out. Only the index can tell a fork,
 * so it is asked just about the `unsent` sessions; one that loses a value then remembers it by itself.
 */
export async function findScrubbedRelatives(
  repository: Repository,
  unsent: readonly SessionKey[],
): Promise<ScrubbedRelatives> {
  const scrubbed = listScrubbed(repository);
  const sharers = scrubbed.length > 0 && unsent.length > 0 ? await findSharers(repository, unsent) : undefined;
  return (session) => {
    const ids = new Set([session.origin, ...(sharers?.get(stemOf(session)) ?? [])]);
    return scrubbed.filter(({ id }) => ids.has(id));
  };
}

/** By stem, the ids of the sessions that hold any of its events. */
async function findSharers(repository: Repository, wanted: readonly SessionKey[]): Promise<Map<string, string[]>> {
  using sessions = await (
    await import('../../sessions/sessions.ts')
  ).Sessions.open(repository, undefined, { seals: false });
  return await sessions.query(
    (database) => new Map(wanted.map((one) => [stemOf(one), sharersOf(database, one).map(({ id }) => id)])),
  );
}
