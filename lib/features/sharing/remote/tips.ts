import { existsSync } from 'node:fs';
import type { Repository } from '../../../git/repository.ts';
import type { SessionKey } from '../../../model/event.ts';
import { stemOf } from '../../../store/layout.ts';
import { heldAnywhere, heldIn, sharedListing, sharedPath } from '../../../store/shared.ts';
import type { SessionRef } from '../../../store/trace-store.ts';
import { writePrivate } from '../../../support/files.ts';
import { compareLines, lineFor, linesIn, sessionsIn } from './listing.ts';
import type { RefComparison } from './comparison.ts';
import type { Connection } from './connection.ts';

/** Whether this clone has pushed sessions to the address, or pulled some from it. */
export const hasTips = (repository: Repository, url: string): boolean => existsSync(sharedPath(repository, url));

/**
 * The commit of each session that a remote last held and this clone took into account. Tracking refs would say the
 * same, but would keep forgotten text reachable. If the file is lost, sessions only count as never pushed.
 */
export class RemoteTips {
  readonly #repository: Repository;
  readonly #path: string;
  readonly #saved: string;
  readonly #common: readonly string[];
  /** The tips of the sessions that are not the same on both sides. */
  readonly #differing: Map<string, SessionRef>;

  constructor({ repository, remote }: Connection, { common, theirs }: RefComparison) {
    this.#repository = repository;
    this.#path = sharedPath(repository, remote.url);
    this.#saved = sharedListing(repository, remote.url);
    this.#common = common;
    const [, noted] = compareLines(linesIn(this.#saved), common);
    // A session that the remote no longer lists counts as never pushed.
    this.#differing = new Map([...sessionsIn(noted)].filter(([stem]) => theirs.has(stem)));
  }

  commitOf(session: SessionKey): string | undefined {
    return this.#differing.get(stemOf(session))?.commit;
  }

  has(ref: SessionRef): boolean {
    return this.commitOf(ref) === ref.commit;
  }

  /** Makes a test for the sessions that another remote is known to have held, and this one is not. */
  heldOnlyElsewhere(): (session: SessionKey) => boolean {
    const [here, anywhere] = [heldIn([this.#saved]), heldAnywhere(this.#repository)];
    return (session) => here(session).length === 0 && anywhere(session).length > 0;
  }

  note(ref: SessionRef): void {
    this.#differing.set(stemOf(ref), ref);
  }

  save(): void {
    const text = this.#common.concat(Array.from(this.#differing.values(), lineFor)).join('\n');
    if (text !== this.#saved) writePrivate(this.#path, text);
  }
}
