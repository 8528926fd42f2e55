import type { Identity } from './identity.ts';

export interface NewCommit {
  /** The whole tree: each file's name, and the id of its blob. */
  readonly files: ReadonlyMap<string, string>;
  readonly parents: readonly string[];
  readonly author: Identity;
  readonly message: string;
}

/** Stores objects and gives their ids. Calls may overlap. Open one with `using`. */
export interface ObjectWriter extends Disposable {
  blob(text: string): Promise<string>;
  commit(commit: NewCommit): Promise<string>;
  /** Waits until everything is on disk, and gives the ids written. No ref may point at any of them before. */
  finish(): Promise<string[]>;
}
