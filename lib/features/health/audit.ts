import type { Progress } from '../../capture/progress.ts';
import { blobIdOf } from '../../git/blob-id.ts';
import { release } from '../../git/object-reader.ts';
import type { TreeEntry } from '../../git/tree.ts';
import { hasCode } from '../../model/errors.ts';
import type { SessionKey } from '../../model/event.ts';
import { isTombstone, parseSummary, type Summary, type Tombstone } from '../../model/summary.ts';
import { asDamage, type Damage } from '../../store/damage.ts';
import { walkHistory } from '../../store/history.ts';
import { isPlainFile, isRegularFile, segmentsIn, SUMMARY_FILE } from '../../store/layout.ts';
import type { Segment, TraceStore } from '../../store/trace-store.ts';

/** Reads every object behind one session's commit, and notes what is wrong and what can be kept. */
export class SessionAudit {
  readonly problems: string[] = [];
  /** The objects that are missing or corrupt. */
  readonly lostObjects = new Set<string>();
  /** False if the history has a fault that a new commit on top of it would keep. */
  isHistorySound = true;
  /** Some of it was written by a newer libra, so this one must not rewrite it. */
  isNewer = false;
  /** Each is from the latest commit in which it can be read. */
  summary?: Summary | Tombstone;
  segments?: string[];
  readonly #store: TraceStore;
  readonly #session: SessionKey;
  /** The trees and files that have been read; most files are in many commits. */
  readonly #seen = new Set<string>();
  readonly #wasWhole: boolean;

  /** With `wasWhole`, the tip's records are known to be valid, so a segment that still has its id is not parsed again. */
  constructor(store: TraceStore, session: SessionKey, { wasWhole = false } = {}) {
    this.#wasWhole = wasWhole;
    this.#store = store;
    this.#session = session;
  }

  /** A tree with no segments is a tombstone's, unless its summary says otherwise. */
  get isForgotten(): boolean {
    return this.segments?.length === 0 && (!this.summary || isTombstone(this.summary));
  }

  /**
   * Whether it has fewer segments than the last seal here left, as when its ref was set back or a history rewrite
   * stripped large files. They are counted, since a rewrite that only replaces text changes their ids.
   */
  lacksSealed(sealed: Pick<Progress, 'generation' | 'segments'> | undefined): boolean {
    if (!sealed || this.isForgotten || sealed.generation !== this.summary?.generation) return false;
    return sealed.segments.length > (this.segments?.length ?? 0);
  }

  /** libra reads only the latest tree, but `git gc` and `git push` fail on a fault anywhere in the history. */
  async walk(tip: string): Promise<this> {
    // A ref may point at one of the user's commits, whose history is not ours to read.
    const foreign = new Set<string>();
    const commits = walkHistory(
      this.#store,
      { ...this.#session, commit: tip },
      { stopAt: (oid) => foreign.has(oid), onDamage: (damage) => this.#note(damage) },
    );
    for await (const { oid, tree, parents } of commits) {
      const entries = await this.#readOnce(tree, () => this.#store.tree(this.#session, tree));
      if (!entries) continue;
      if (isSessionTree(entries)) await this.#checkFiles(entries, oid === tip);
      else {
        this.problems.push(`tree ${tree.slice(0, 12)} is not a session's`);
        this.isHistorySound = false;
        for (const parent of parents) foreign.add(parent);
      }
    }
    return this;
  }

  async readSegment(oid: string): Promise<Segment> {
    this.#seen.add(oid);
    const segment = await this.#store.segment(this.#session, oid);
    if (segment.damage) this.#note(segment.damage);
    else for (const problem of segment.problems) this.problems.push(problem);
    this.isNewer ||= segment.problems.some((problem) => problem.includes('newer libra'));
    return segment;
  }

  /** Only the tip's files must be valid. Those of earlier commits need only be there. */
  async #checkFiles(entries: readonly TreeEntry[], isTip: boolean): Promise<void> {
    const files = entries.filter(isRegularFile);
    this.segments ??= segmentsIn(files);
    if (isTip && !entries.every(isPlainFile)) this.problems.push('its tree holds more than plain files');
    if (!this.summary) await this.#readSummary(files.find(({ path }) => path === SUMMARY_FILE)?.oid, isTip);
    if (isTip && this.segments.length === 0 && !this.isForgotten) this.problems.push('its segments are gone');
    if (isTip) for (const oid of this.segments) if (!(await this.#isUnchanged(oid))) await this.readSegment(oid);
    for (const { oid } of files) if (!this.#seen.has(oid)) await this.#readFile(oid);
  }

  async #isUnchanged(oid: string): Promise<boolean> {
    const blob = this.#wasWhole && (await this.#store.blob(this.#session, oid).catch(asDamage));
    if (!Buffer.isBuffer(blob) || blobIdOf(blob, oid.length === 40 ? 'sha1' : 'sha256') !== oid) return false;
    release(blob);
    this.#seen.add(oid);
    return true;
  }

  async #readSummary(oid: string | undefined, isTip: boolean): Promise<void> {
    const blob = oid === undefined ? undefined : await this.#readFile(oid);
    try {
      this.summary = parseSummary(blob?.toString(), this.#session);
    } catch (error) {
      if (!hasCode(error, 'damaged-session', 'newer-format')) throw error;
      this.isNewer ||= hasCode(error, 'newer-format');
      if (isTip) this.problems.push('its summary is missing or invalid');
    }
  }

  #readFile(oid: string): Promise<Buffer | undefined> {
    return this.#readOnce(oid, () => this.#store.blob(this.#session, oid));
  }

  async #readOnce<Content>(oid: string, read: () => Promise<Content>): Promise<Content | undefined> {
    if (this.#seen.has(oid)) return undefined;
    this.#seen.add(oid);
    return read().catch((error: unknown) => this.#note(asDamage(error)));
  }

  #note({ reason, lostObject }: Damage): undefined {
    this.problems.push(reason);
    this.isHistorySound = false;
    if (lostObject !== undefined) this.lostObjects.add(lostObject);
  }
}

/** It has segments, or is a tombstone's, which has a summary and no other file. */
function isSessionTree(entries: readonly TreeEntry[]): boolean {
  const files = entries.filter(isRegularFile);
  return segmentsIn(files).length > 0 || (files.length === 1 && files[0]?.path === SUMMARY_FILE);
}
