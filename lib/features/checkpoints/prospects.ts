import type { SessionKey } from '../../model/event.ts';
import { scanPresent } from '../../snapshots/present.ts';
import { isSame } from '../../snapshots/scan/file-entry.ts';
import { FileTree } from '../../snapshots/scan/file-tree.ts';
import { isOfWorktree } from '../../snapshots/store/folders.ts';
import type { LocalCheckpoint, StoredSnapshot } from '../../snapshots/store/records.ts';
import type { SnapshotStore } from '../../snapshots/store/snapshot-store.ts';
import { cached } from '../../support/collections.ts';

/** `partly`: a rewind would skip a file that was not saved, or only one end of the turn can be reached. */
export type Prospect = 'yes' | 'partly' | 'elsewhere' | 'no';

/** Tells whether checkpoints can be rewound to from the work tree as it is, which it scans at most once. */
export class Prospects {
  readonly #store: SnapshotStore;
  #present?: Promise<FileTree>;
  /** For each base, the paths in which it differs from the work tree. */
  readonly #differing = new Map<string, string[]>();
  readonly #intact = new Map<string, Promise<boolean>>();

  constructor(store: SnapshotStore) {
    this.#store = store;
  }

  ofTurn(session: SessionKey, id: string): Promise<Prospect> {
    return this.of(this.#store.checkpoint(session, id));
  }

  async of(checkpoint: LocalCheckpoint | undefined): Promise<Prospect> {
    if (!checkpoint) return 'no';
    if (!isOfWorktree(this.#store.repository, checkpoint)) return 'elsewhere';
    const after = await this.#ofSnapshot(checkpoint.after);
    const before = checkpoint.before ? await this.#ofSnapshot(checkpoint.before) : after;
    return before === after ? after : 'partly';
  }

  async #ofSnapshot(stored: StoredSnapshot): Promise<Prospect> {
    const target = this.#store.trees.load(stored)?.tree;
    if (!target) return 'no';
    const present = await (this.#present ??= scanPresent(this.#store).then(({ tree }) => tree));
    const { base, changes } = target;
    const differing = cached(this.#differing, base.name, () =>
      present.differencesTo(new FileTree(base, new Map())).map(({ path }) => path),
    );
    const needed = [...differing, ...changes.keys()].flatMap((path) => {
      const entry = target.get(path);
      return entry && !isSame(entry, present.get(path)) ? entry : [];
    });
    const saved = needed.filter(({ oid }) => oid !== '');
    const found = await Promise.all(
      saved.map((entry) => cached(this.#intact, entry.oid, () => this.#store.blobs.seemsIntact(entry))),
    );
    if (found.includes(false)) return 'no';
    return saved.length < needed.length ? 'partly' : 'yes';
  }
}
