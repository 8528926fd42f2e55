import { hash } from 'node:crypto';
import { join } from 'node:path';
import type { Repository } from '../../../git/repository.ts';
import type { SessionKey } from '../../../model/event.ts';
import { stemOf } from '../../../store/layout.ts';
import { localPath } from '../../../store/local.ts';
import type { SessionRef } from '../../../store/trace-store.ts';
import { listFolder, readText, writePrivate } from '../../../support/files.ts';
import type { Connection } from './connection.ts';
import { compareLines, lineFor, linesIn, sessionsIn } from './listing.ts';
import { withoutCredentials } from './remote.ts';
import type { RefComparison } from './comparison.ts';

const folderOf = (repository: Repository): string => localPath(repository, 'shared');

/**
 * The commit of each session that a remote last held and this clone took into account. Tracking refs would say the
 * same, but would keep forgotten text reachable. If the file is lost, sessions only count as never pushed.
 */
export class RemoteTips {
  readonly #path: string;
  readonly #saved: string;
  readonly #common: readonly string[];
  /** The tips of the sessions that are not the same on both sides. */
  readonly #differing: Map<string, SessionRef>;

  constructor({ repository, remote }: Connection, { common, theirs }: RefComparison) {
    this.#path = join(folderOf(repository), hash('sha1', withoutCredentials(remote.url)));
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
  const folder = folderOf(repository);
  const texts = listFolder(folder).map((name) => readText(join(folder, name)) ?? '');
  let notes: Map<string, SessionRef>[] | undefined;
  return (session) => {
    notes ??= texts.map((text) => sessionsIn(linesIn(text)));
    return notes.flatMap((note) => note.get(stemOf(session))?.commit ?? []);
  };
}
