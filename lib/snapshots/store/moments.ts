import { appendFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { makePrivateFolder, readText } from '../../support/files.ts';
import { snapshotsPath, worktreeIdOf } from './folders.ts';

// Each worktree has a log of what happened in it, in an order that a change of the clock cannot upset. A line is the
// id of a snapshot or a saved state, or `-` or `+` and the id of a checkpoint that a rewind undid or brought back.

const pathOf = (repository: Repository): string => snapshotsPath(repository, 'moments', worktreeIdOf(repository));

function append(repository: Repository, lines: readonly string[]): void {
  const path = pathOf(repository);
  makePrivateFolder(dirname(path));
  // The leading newline ends any line that a killed writer left torn.
  appendFileSync(path, lines.map((line) => `\n${line}`).join(''), { mode: 0o600 });
}

export function logMoment(repository: Repository, id: string): void {
  append(repository, [id]);
}

export function logUndone(repository: Repository, undone: readonly string[], redone: readonly string[]): void {
  append(repository, [...undone.map((id) => `-${id}`), ...redone.map((id) => `+${id}`)]);
}

/** A worktree's log, as it was when this was made. */
export class Moments {
  readonly #lines: readonly string[];
  readonly #positions: ReadonlyMap<string, number>;

  constructor(repository: Repository) {
    this.#lines = readText(pathOf(repository))?.split('\n') ?? [];
    this.#positions = new Map(this.#lines.map((line, index) => [line, index]));
  }

  has(id: string): boolean {
    return this.#positions.has(id);
  }

  /** A greater number is later. Moments from before there was a log come first, in the order of their times. */
  positionOf({ id, at }: { id: string; at: string }): number {
    return this.#positions.get(id) ?? Date.parse(at) - Number.MAX_SAFE_INTEGER;
  }

  /** The ids of the checkpoints that were undone at that position. */
  undoneAt(position = Infinity): Set<string> {
    const undone = new Set<string>();
    for (const line of this.#lines.slice(0, Math.max(0, position))) {
      if (line.startsWith('-')) undone.add(line.slice(1));
      else if (line.startsWith('+')) undone.delete(line.slice(1));
    }
    return undone;
  }
}
