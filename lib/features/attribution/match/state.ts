import { MARK } from '../../../evidence/evidence.ts';
import { countKeys, isFiller, movedFrom, weightOf } from '../../../evidence/keys.ts';
import { DAY_MS } from '../../../support/durations.ts';
import type { Signed } from '../evidence-finder.ts';

/** A line of the file after the commit. The steps of matching fill in who is behind it. */
export interface ChangedLine {
  readonly number: number;
  readonly key: string;
  readonly added: boolean;
  writer?: Signed;
  /** The commit only moved, indented or wrapped it. */
  isMoved?: boolean;
  /** The call that did so. */
  mover?: Signed;
}

/** What one commit did to one file. */
export interface FileChange {
  readonly path: string;
  readonly oldPath?: string;
  /** The added lines, and those around them. */
  readonly lines: readonly ChangedLine[];
  /** Whether a line that it added or took out also stands among those that it left alone. */
  readonly keeps: (key: string) => boolean;
  /** The keys of the lines that it took out, without blank ones. */
  readonly removed: readonly string[];
}

/** A commit's times in milliseconds, each rounded up from git's whole seconds. */
export interface Period {
  /** When its parent was committed. After a rebase or a squash, the changes are older. */
  readonly since?: number;
  readonly authored: number;
  readonly until: number;
}

/** Work that is this much older than a commit is not taken to be part of it without more proof. */
const RECENT_MS = DAY_MS;
/** The share of such a write that must first appear in a commit for the commit to be where it landed. */
const LANDED_SHARE = 0.3;
/** Equal text of this weight (see `weightOf`) in one file is taken to be no coincidence. */
export const SURE_WEIGHT = 40;
const LEAST_MOVED_WEIGHT = 10;

/** One change, with the facts that every step of matching asks about. */
export class FileMatchState {
  readonly change: FileChange;
  /** Without blank lines. */
  readonly lines: readonly ChangedLine[];
  /** Where in `lines` the added ones are. */
  readonly added: number[] = [];
  readonly removed: ReadonlySet<string>;
  readonly #period: Period;
  readonly #gained: ReadonlyMap<string, number>;
  readonly #lost: ReadonlyMap<string, number>;
  readonly #novel = new Map<string, boolean>();
  readonly #landed = new Map<Signed, { weight: number; share: number }>();
  readonly #used = new Map<Signed, Set<number>>();

  constructor(change: FileChange, period: Period) {
    this.change = change;
    this.#period = period;
    this.lines = change.lines.filter(({ key }) => key !== '');
    this.removed = new Set(change.removed);
    const added = this.lines.filter((line) => line.added);
    const keys = added.map(({ key }) => key);
    this.lines.forEach((line, index) => line.added && this.added.push(index));
    this.#gained = countKeys(keys);
    const moved = movedFrom([change.removed])(keys);
    this.#lost = countKeys(change.removed);
    added.forEach((line, index) => {
      const { key } = line;
      if (!this.isPutBack(key)) return;
      line.isMoved = moved[index] || (weightOf([key]) >= LEAST_MOVED_WEIGHT && this.isNovel(key));
    });
  }

  /** The commit took this line out at least as often as it added it. */
  isPutBack(key: string): boolean {
    return (this.#gained.get(key) ?? 0) <= (this.#lost.get(key) ?? 0);
  }

  /** The commit added this line, and the file does not have it anywhere else. */
  isNovel(key: string): boolean {
    if (!this.#gained.has(key)) return false;
    const isNovel = this.#novel.get(key) ?? (!isFiller(key) && !this.change.keeps(key));
    this.#novel.set(key, isNovel);
    return isNovel;
  }

  isBeforeCommit({ at }: Signed): boolean {
    return at < this.#period.until;
  }

  /** The write came after the parent, so no earlier commit can hold it. */
  isAfterParent({ at }: Signed): boolean {
    const { authored, since = authored - RECENT_MS } = this.#period;
    return at >= since;
  }

  isRecent(write: Signed): boolean {
    const { authored } = this.#period;
    return this.isAfterParent(write) || (authored - RECENT_MS <= write.at && write.at < authored);
  }

  /** How much of what the write added first appears in this change. */
  landed(write: Signed): { weight: number; share: number } {
    let landed = this.#landed.get(write);
    if (!landed) {
      const own = write.keys.filter((_, index) => write.marks[index] !== MARK.kept);
      const weight = weightOf(own.filter((key) => this.isNovel(key)));
      landed = { weight, share: weight / (weightOf(own) || 1) };
      this.#landed.set(write, landed);
    }
    return landed;
  }

  /** The write belongs to this change, and not to an earlier one or to work that was thrown away. */
  belongsToChange(write: Signed): boolean {
    if (this.isAfterParent(write)) return true;
    const { weight, share } = this.landed(write);
    return share >= LANDED_SHARE && (weight >= SURE_WEIGHT || this.isRecent(write));
  }

  /** Uses up one of a write's lines, or gives false. Each explains only one line of the file, so a person's copy gets no session. */
  take(write: Signed, position: number): boolean {
    const used = this.#used.get(write) ?? new Set();
    if (used.has(position) && !write.everywhere) return false;
    this.#used.set(write, used.add(position));
    return true;
  }

  /** Gives a line to the write whose line at `position` it is, unless that write only moved it there. */
  credit(line: ChangedLine, write: Signed, position: number): void {
    if (!line.added || line.writer || !this.take(write, position)) return;
    if (write.marks[position] === MARK.moved || (line.isMoved && this.isAfterParent(write))) {
      line.mover ??= write;
      line.isMoved = true;
    } else line.writer = write;
  }

  /** The added lines that nothing explains yet. */
  open(): ChangedLine[] {
    return this.added.flatMap((index) => this.lines[index] ?? []).filter(({ writer, mover }) => !writer && !mover);
  }
}
