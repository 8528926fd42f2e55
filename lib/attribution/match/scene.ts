import { MARK, type Signed } from '../evidence/evidence.ts';
import { countKeys, movedFrom, weightOf } from '../keys.ts';

/** A line of the file after the commit. The steps of matching fill in who is behind it. */
export interface Line {
  readonly number: number;
  readonly key: string;
  readonly added: boolean;
  writer?: Signed;
  /** The commit only moved, indented or wrapped it. */
  carried?: boolean;
  /** The call that did so. */
  mover?: Signed;
}

/** What one commit did to one file. */
export interface FileChange {
  readonly path: string;
  readonly oldPath?: string;
  readonly lines: readonly Line[];
  /** The keys of the lines that it took out, without blank ones. */
  readonly removed: readonly string[];
}

/** When a commit's changes can have been made, in milliseconds. */
export interface Period {
  /** When its parent was committed. After a rebase or a squash, the changes are older. */
  readonly since: number;
  readonly until: number;
}

/** The share of an older write that must first appear in a commit for the commit to be where it landed. */
const LANDED_SHARE = 0.3;

/** One change, with the facts that every step of matching asks about. */
export class Scene {
  readonly change: FileChange;
  /** Without blank lines. */
  readonly lines: readonly Line[];
  readonly removed: ReadonlySet<string>;
  readonly #period: Period;
  /** The keys that the commit added and that the file does not have anywhere else. */
  readonly #novel: Set<string>;
  readonly #landed = new Map<Signed, { weight: number; share: number }>();
  readonly #used = new Map<Signed, Set<number>>();

  constructor(change: FileChange, period: Period) {
    this.change = change;
    this.#period = period;
    this.lines = change.lines.filter(({ key }) => key !== '');
    this.removed = new Set(change.removed);
    const added = this.lines.filter((line) => line.added);
    const keys = added.map(({ key }) => key);
    this.#novel = new Set(keys);
    for (const line of this.lines) if (!line.added) this.#novel.delete(line.key);
    const moved = movedFrom([change.removed])(keys);
    const [gained, lost] = [countKeys(keys), countKeys(change.removed)];
    for (const [index, line] of added.entries()) {
      line.carried = (gained.get(line.key) ?? 0) <= (lost.get(line.key) ?? 0) && moved[index];
    }
  }

  isNovel(key: string): boolean {
    return this.#novel.has(key);
  }

  isInTime({ at }: Signed): boolean {
    return at < this.#period.until;
  }

  /** The write came after the parent, so no earlier commit can hold it. */
  isFresh({ at }: Signed): boolean {
    return at >= this.#period.since;
  }

  /** How much of what the write added first appears in this change. */
  landed(write: Signed): { weight: number; share: number } {
    let landed = this.#landed.get(write);
    if (!landed) {
      const own = write.keys.filter((_, index) => write.marks[index] !== MARK.kept);
      const weight = weightOf(own.filter((key) => this.#novel.has(key)));
      landed = { weight, share: weight / (weightOf(own) || 1) };
      this.#landed.set(write, landed);
    }
    return landed;
  }

  /** The write belongs to this change, and not to an earlier one or to work that was thrown away. */
  isLive(write: Signed): boolean {
    return this.isFresh(write) || this.landed(write).share >= LANDED_SHARE;
  }

  /** Takes one of a write's lines. Each explains one line of the file, so a person's copy of it gets no session. */
  take(write: Signed, position: number): boolean {
    const used = this.#used.get(write) ?? new Set();
    if (used.has(position) && !write.everywhere) return false;
    this.#used.set(write, used.add(position));
    return true;
  }

  /** Gives a line to the write whose line at `position` it is, unless that write only moved it there. */
  credit(line: Line, write: Signed, position: number): void {
    if (!line.added || line.writer || !this.take(write, position)) return;
    if (write.marks[position] === MARK.moved || (line.carried && this.isFresh(write))) {
      line.mover ??= write;
      line.carried = true;
    } else line.writer = write;
  }

  /** The added lines that nothing explains yet. */
  open(): Line[] {
    return this.lines.filter(({ added, writer, mover }) => added && !writer && !mover);
  }
}
