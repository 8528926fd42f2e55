import { dirname } from 'node:path';
import { FastImport } from '../../git/fast-import.ts';
import { moveRefs } from '../../git/refs.ts';
import { hasCode } from '../../model/errors.ts';
import { assertStored, commitSession, writeChange, type Committed, type SessionChange } from '../../store/commit.ts';
import { refOf } from '../../store/layout.ts';
import { localPath } from '../../git/local.ts';
import { recordOwnPack } from '../../store/own-packs.ts';
import type { TraceStore } from '../../store/trace-store.ts';
import { makePrivateFolder, readText, uniqueName } from '../../support/files.ts';
import { removeFile } from '../../support/open-files.ts';

interface Waiting {
  readonly change: SessionChange;
  readonly resolve: (committed: Committed) => void;
  readonly reject: (error: unknown) => void;
}

/** A seal that is waiting for another process's lock holds up the rest for no longer than this. */
const PATIENCE_MS = 1000;

/** Commits for a number of seals that run together, with one pack and one change of refs for all of them. */
export class GroupCommit {
  readonly #store: TraceStore;
  #members: number;
  #waiting: Waiting[] = [];
  #timer?: NodeJS.Timeout;

  constructor(store: TraceStore, members: number) {
    this.#store = store;
    this.#members = members;
  }

  /** Stands in for `commitSession`. */
  async commit(change: SessionChange): Promise<Committed> {
    await assertStored(this.#store, change.summary, [...change.parents, ...change.segments]);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ change, resolve, reject });
      this.#flushWhenDue();
    });
  }

  /** One of the seals has ended. */
  leave(): void {
    this.#members -= 1;
    this.#flushWhenDue();
  }

  #flushWhenDue(): void {
    clearTimeout(this.#timer);
    if (this.#waiting.length === 0) return;
    this.#timer = setTimeout(() => void this.#flush(), this.#waiting.length < this.#members ? PATIENCE_MS : 0);
  }

  async #flush(): Promise<void> {
    const group = this.#waiting.splice(0);
    try {
      await commitTogether(this.#store, group);
    } catch (error) {
      for (const member of group) {
        // One moved ref or damaged session fails the whole group, so each member then tries alone.
        if (!hasCode(error, 'ref-moved', 'git-failed')) member.reject(error);
        else await commitSession(this.#store, member.change).then(member.resolve, member.reject);
      }
    }
  }
}

async function commitTogether(store: TraceStore, group: readonly Waiting[]): Promise<void> {
  const { repository } = store;
  const packLog = localPath(repository, 'packs', `${uniqueName()}.tmp`);
  makePrivateFolder(dirname(packLog));
  using writer = new FastImport(repository, packLog);
  const written = await Promise.all(
    group.map(async (member) => ({ member, committed: await writeChange(store, writer, member.change) })),
  );
  await writer.finish();
  // git writes no pack if it has every object already.
  const [, pack] = /(pack-[0-9a-f]+)\.pack:/.exec(readText(packLog) ?? '') ?? [];
  if (pack !== undefined) recordOwnPack(repository, pack);
  removeFile(packLog);

  const moves = written.map(({ member: { change }, committed }) => ({
    ref: refOf(change.summary),
    from: change.expected,
    to: committed.commit,
  }));
  await moveRefs(repository, moves);
  for (const { member, committed } of written) member.resolve(committed);
}
