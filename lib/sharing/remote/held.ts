import { hash } from 'node:crypto';
import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { stemOf } from '../../store/layout.ts';
import type { SessionRef } from '../../store/trace-store.ts';
import { addTo } from '../../support/collections.ts';
import { listFolder, readText, writePrivate } from '../../support/files.ts';
import { shown, type Remote } from './remote.ts';

const folderOf = ({ libraDir }: Repository): string => join(libraDir, 'shared');

/**
 * The commit of each session that a remote last held and this clone took into account. Tracking refs would say the
 * same, but would keep forgotten text reachable. If the note is lost, sessions only count as never pushed.
 */
export class Held {
  readonly #path: string;
  readonly #commits: Map<string, string>;
  #isChanged = false;

  constructor(repository: Repository, { url }: Remote) {
    this.#path = join(folderOf(repository), hash('sha1', shown(url)));
    this.#commits = readNote(this.#path);
  }

  commitOf(session: SessionKey): string | undefined {
    return this.#commits.get(stemOf(session));
  }

  has(ref: SessionRef): boolean {
    return this.commitOf(ref) === ref.commit;
  }

  note(ref: SessionRef): void {
    if (this.has(ref)) return;
    this.#commits.set(stemOf(ref), ref.commit);
    this.#isChanged = true;
  }

  /** A session that the remote no longer lists is not safe there. */
  keepOnly(listed: ReadonlyMap<string, unknown>): void {
    for (const stem of this.#commits.keys()) if (!listed.has(stem)) this.#isChanged = this.#commits.delete(stem);
  }

  save(): void {
    if (this.#isChanged) writePrivate(this.#path, Array.from(this.#commits, ([stem, oid]) => oid + stem).join('\n'));
    this.#isChanged = false;
  }
}

/** Looks up the commits of a session that any remote is known to have held. */
export function heldAnywhere(repository: Repository): (session: SessionKey) => readonly string[] {
  const commits = new Map<string, string[]>();
  for (const name of listFolder(folderOf(repository))) {
    for (const [stem, commit] of readNote(join(folderOf(repository), name))) addTo(commits, stem, commit);
  }
  return (session) => commits.get(stemOf(session)) ?? [];
}

function readNote(path: string): Map<string, string> {
  const commits = new Map<string, string>();
  for (const line of readText(path)?.split('\n') ?? []) if (line !== '') commits.set(line.slice(40), line.slice(0, 40));
  return commits;
}
