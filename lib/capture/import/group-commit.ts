import { moveRefs, type RefMove } from '../../git/refs.ts';
import { packEntryOf, putPack } from '../../git/write-many.ts';
import { swapRef } from '../../git/write.ts';
import { assertStored, draftCommit, type Committed, type SessionChange } from '../../store/commit.ts';
import { refOf } from '../../store/layout.ts';
import type { TraceStore } from '../../store/trace-store.ts';

interface Waiting {
  readonly entries: readonly (readonly [oid: string, entry: Buffer])[];
  readonly move: RefMove;
  resolve(hasMoved: boolean): void;
  reject(error: unknown): void;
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
    const { summary, parents, segments: kept, expected } = change;
    const { objects, commit, segments } = await draftCommit(this.#store, change);
    const entries = objects.map((object) => [object.oid, packEntryOf(object)] as const);
    await assertStored(this.#store, summary, [...parents, ...kept]);
    const move = { ref: refOf(summary), from: expected, to: commit };
    const hasMoved = await new Promise<boolean>((resolve, reject) => {
      this.#waiting.push({ entries, move, resolve, reject });
      this.#flushWhenDue();
    });
    // One ref that another process moved fails them all, so each then finds out for itself.
    if (!hasMoved) await swapRef(this.#store.repository, move.ref, commit, expected);
    return { commit, segments };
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
    const { repository } = this.#store;
    const group = this.#waiting.splice(0);
    try {
      await putPack(repository, [...new Map(group.flatMap(({ entries }) => entries)).values()]);
      const moves = group.map(({ move }) => move);
      const haveMoved = await moveRefs(repository, moves).then(
        () => true,
        () => false,
      );
      for (const member of group) member.resolve(haveMoved);
    } catch (error) {
      for (const member of group) member.reject(error);
    }
  }
}
