import { parseCommit, parseTree } from '../../git/tree.ts';
import { hasCode } from '../../model/errors.ts';
import type { AgentTraceEvent, SessionKey } from '../../model/event.ts';
import { parseRecords } from '../../model/record.ts';
import { parseSummary, type Summary, type Tombstone } from '../../model/summary.ts';
import { SEGMENT_SUFFIX, SUMMARY_FILE } from '../../store/layout.ts';
import type { TraceStore } from '../../store/trace-store.ts';

/** Reads every object behind one session's commit, and notes what is wrong and what can be kept. */
export class Survey {
  readonly problems: string[] = [];
  /** Objects that are missing or corrupt. */
  readonly unreadable = new Set<string>();
  /** Whether some of it was written by a newer libra, and so is not this one's to mend. */
  isNewer = false;
  /** Both are of the latest commit that has them. */
  summary?: Summary | Tombstone;
  segments?: string[];
  readonly #store: TraceStore;
  readonly #session: SessionKey;
  readonly #seen = new Set<string>();

  constructor(store: TraceStore, session: SessionKey) {
    this.#store = store;
    this.#session = session;
  }

  /** git needs all the history, where a reader needs only the latest tree. */
  async walk(tip: string): Promise<this> {
    const commits = [tip];
    for (const oid of commits) {
      const content = await this.#readOnce(oid, 'commit');
      if (!content) continue;
      const { tree, parents } = parseCommit(content);
      if (await this.#visitTree(tree, oid === tip)) commits.push(...parents);
    }
    return this;
  }

  /** The valid records of a segment, and whether they are all of it. */
  async readSegment(oid: string): Promise<{ records: AgentTraceEvent[]; isWhole: boolean }> {
    this.#seen.add(oid);
    const content = await this.#read(oid, 'blob');
    const { records, problems } = parseRecords(content?.toString() ?? '', this.#session);
    this.problems.push(...problems.map((problem) => `in segment ${oid.slice(0, 12)}, ${problem}`));
    this.isNewer ||= problems.some((problem) => problem.includes('newer libra'));
    return { records, isWhole: content !== undefined && problems.length === 0 };
  }

  /** False for a tree that is no session's, whose history is none of ours. */
  async #visitTree(oid: string, isTip: boolean): Promise<boolean> {
    const content = await this.#readOnce(oid, 'tree');
    if (!content) return true;
    const files = parseTree({ oid, content }).filter(({ mode }) => mode === '100644');
    const segments = files.filter(({ path }) => path.endsWith(SEGMENT_SUFFIX)).map((file) => file.oid);
    const summary = files.find(({ path }) => path === SUMMARY_FILE);
    if (segments.length === 0 && !(summary && files.length === 1)) {
      this.problems.push(`tree ${oid.slice(0, 12)} is not a session's`);
      return false;
    }
    this.segments ??= segments;
    if (!this.summary) await this.#readSummary(summary?.oid, isTip);
    if (isTip) for (const segment of segments) await this.readSegment(segment);
    for (const file of files) if (!this.#seen.has(file.oid)) await this.#readOnce(file.oid, 'blob');
    return true;
  }

  async #readSummary(oid: string | undefined, isTip: boolean): Promise<void> {
    const content = oid === undefined ? undefined : await this.#readOnce(oid, 'blob');
    try {
      this.summary = parseSummary(content?.toString(), this.#session);
    } catch (error) {
      this.isNewer ||= hasCode(error, 'newer-format');
      if (isTip) this.problems.push('its summary is missing or invalid');
    }
  }

  async #readOnce(oid: string, type: string): Promise<Buffer | undefined> {
    if (this.#seen.has(oid)) return undefined;
    this.#seen.add(oid);
    return this.#read(oid, type);
  }

  async #read(oid: string, type: string): Promise<Buffer | undefined> {
    const object = await this.#store.objects.read(oid).catch((error: unknown) => {
      // Any other failure says nothing about the object, and must not lead a repair to drop it.
      if (error instanceof Error && /corrupt|inflate|unable to (?:read|stream|unpack)/.test(error.message)) return;
      throw error;
    });
    if (object?.type === type) return object.content;
    if (!object) this.unreadable.add(oid);
    this.problems.push(`${type} ${oid.slice(0, 12)} is ${object ? `a ${object.type}` : 'missing or corrupt'}`);
    return undefined;
  }
}
