import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Repository } from '../../../git/repository.ts';
import type { SessionKey } from '../../../model/event.ts';
import { stemOf } from '../../../store/layout.ts';
import { localPath } from '../../../git/local.ts';
import { sharedListings } from '../../../store/shared.ts';
import type { SessionRef } from '../../../store/trace-store.ts';
import { readText, writePrivate } from '../../../support/files.ts';
import { compareLines, lineFor, linesIn, sessionsIn } from './listing.ts';
import { withoutCredentials } from './address.ts';
import type { RefComparison } from './comparison.ts';
import type { Connection } from './connection.ts';

const pathOf = (repository: Repository, url: string): string =>
  localPath(repository, 'shared', hash('sha1', withoutCredentials(url)));

/** Whether this clone has pushed sessions to the address, or pulled some from it. */
export const hasTips = (repository: Repository, url: string): boolean => existsSync(pathOf(repository, url));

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
    this.#path = pathOf(repository, remote.url);
    this.#saved = readText(this.#path) ?? '';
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

/** Looks up the commits of a session that any remote is known to have held, as of now. */
export function heldAnywhere(repository: Repository): (session: SessionKey) => readonly string[] {
  return heldIn(sharedListings(repository));
}

function heldIn(texts: readonly string[]): (session: SessionKey) => readonly string[] {
  let notes: Map<string, SessionRef>[] | undefined;
  return (session) => {
    notes ??= texts.map((text) => sessionsIn(linesIn(text)));
    return notes.flatMap((note) => note.get(stemOf(session))?.commit ?? []);
  };
}
