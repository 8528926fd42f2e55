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
import { shown } from './remote.ts';
import type { Survey } from './survey.ts';

const folderOf = (repository: Repository): string => localPath(repository, 'shared');

/**
 * The commit of each session that a remote last held and this clone took into account. Tracking refs would say the
 * same, but would keep forgotten text reachable. If the note is lost, sessions only count as never pushed.
 */
export class Held {
  readonly #path: string;
  readonly #saved: string;
  readonly #alike: readonly string[];
  /** Of the sessions that the survey found to differ. */
  readonly #others: Map<string, SessionRef>;

  constructor({ repository, remote }: Connection, { alike, theirs }: Survey) {
    this.#path = join(folderOf(repository), hash('sha1', shown(remote.url)));
    this.#saved = readText(this.#path) ?? '';
    this.#alike = alike;
    const [, noted] = compareLines(linesIn(this.#saved), alike);
    // A session that the remote no longer lists is not safe there.
    this.#others = new Map([...sessionsIn(noted)].filter(([stem]) => theirs.has(stem)));
  }

  commitOf(session: SessionKey): string | undefined {
    return this.#others.get(stemOf(session))?.commit;
  }

  has(ref: SessionRef): boolean {
    return this.commitOf(ref) === ref.commit;
  }

  note(ref: SessionRef): void {
    this.#others.set(stemOf(ref), ref);
  }

  save(): void {
    const text = this.#alike.concat(Array.from(this.#others.values(), lineFor)).join('\n');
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
