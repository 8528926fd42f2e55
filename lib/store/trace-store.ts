import { identityOf, type Identity } from '../git/identity.ts';
import { ObjectReader, release, type GitObject } from '../git/object-reader.ts';
import type { Repository } from '../git/repository.ts';
import { git } from '../git/run.ts';
import { isObjectId, parseCommit, parseTree, type Commit, type TreeEntry } from '../git/tree.ts';
import { hasCode, messageOf } from '../model/errors.ts';
import type { SessionKey } from '../model/event.ts';
import { parseRecords, type ParsedRecords } from '../model/record.ts';
import type { SessionRecords } from '../model/session.ts';
import { isTombstone, parseSummary, type Summary, type Tombstone } from '../model/summary.ts';
import { mapConcurrently } from '../support/collections.ts';
import { isObject, tryParseJson } from '../support/json.ts';
import { asDamage, Damage } from './damage.ts';
import { isPlainFile, refOf, segmentsIn, sessionOfRef, SUMMARY_FILE, TRACES } from './layout.ts';

/** A session at one commit. */
export interface SessionRef extends SessionKey {
  readonly commit: string;
}

/** What a session's commit holds, short of the records themselves. */
export interface Manifest extends SessionRef {
  readonly summary: Summary | Tombstone;
  /** The object ids of its segments. */
  readonly segments: readonly string[];
}

export interface Segment extends ParsedRecords {
  /** Why none of it could be read. `problems` says so too. */
  readonly damage?: Damage;
}

type ObjectType = 'commit' | 'tree' | 'blob';

const MiB = 1024 * 1024;
/** A seal writes segments of at most a few dozen MiB, and a tree takes up to 111 bytes for each. */
const MAX_BYTES: Readonly<Record<ObjectType, number>> = { commit: MiB, tree: 16 * MiB, blob: 256 * MiB };
const MAX_SUMMARY_BYTES = MiB;
/** What git says as it exits on a corrupt object. Any other failure says nothing about the object. */
const CORRUPT = /corrupt|inflate|unable to (?:read|stream|unpack)/;

/** The ref's name in a `<commit> <ref>` line of a listing. */
export function refNameOfLine(line: string): string {
  return line.slice(line.indexOf(' ') + 1);
}

/** The session in a `<commit> <ref>` line; undefined for a line that libra would not have made. */
export function refOfLine(line: string): SessionRef | undefined {
  const name = refNameOfLine(line);
  const session = sessionOfRef(name);
  const commit = line.slice(0, -name.length - 1);
  return session && isObjectId(commit) ? { agent: session.agent, id: session.id, commit } : undefined;
}

/**
 * Reads what is sealed under `refs/libra/traces`; `commitSession` writes there. Open it with `using`.
 * Any session may have come from a remote, so each object's type and size are checked, and a tree may hold only plain
 * files. What fails a check throws `damaged-session`, or `newer-format` if a later release wrote it.
 */
export class TraceStore implements Disposable {
  readonly repository: Repository;
  readonly objects: ObjectReader;
  /** Tells type and size only. */
  readonly checker: ObjectReader;
  #identity?: Promise<Identity | undefined>;

  constructor(repository: Repository) {
    this.repository = repository;
    this.objects = new ObjectReader(repository);
    this.checker = new ObjectReader(repository, 'check');
  }

  /** Every session's ref, tombstones included. */
  async refs(): Promise<SessionRef[]> {
    return (await this.listing()).split('\n').flatMap((line) => refOfLine(line) ?? []);
  }

  /** `<commit> <ref>\n` for each session's ref. */
  listing(): Promise<string> {
    return git(this.repository, ['for-each-ref', '--format=%(objectname) %(refname)', TRACES]);
  }

  async head({ agent, id }: SessionKey): Promise<SessionRef | undefined> {
    const commit = (await this.checker.read(refOf({ agent, id })))?.oid;
    return commit === undefined ? undefined : { agent, id, commit };
  }

  /** A whole session; undefined for a tombstone. A segment or a line that cannot be read is one of its `problems`. */
  async read(ref: SessionRef): Promise<SessionRecords | undefined> {
    const summary = await this.summary(ref);
    return this.readManifest({ ...ref, summary, segments: await this.segments(ref) });
  }

  /** `read`, for a caller that has the manifest already. */
  async readManifest(manifest: Manifest): Promise<SessionRecords | undefined> {
    const { summary, segments } = manifest;
    return isTombstone(summary) ? undefined : { summary, ...(await this.recordsIn(manifest, segments)) };
  }

  /** Stricter than `read`, for a session that is to be shared or rewritten: every file must be there. */
  async manifest(ref: SessionRef): Promise<Manifest> {
    const summary = await this.summary(ref);
    const files = await this.#files(ref);
    await Promise.all(files.map(({ oid }) => this.#object(ref, oid, 'blob', this.checker)));
    return { agent: ref.agent, id: ref.id, commit: ref.commit, summary, segments: segmentsIn(files) };
  }

  /** One request to git, since a listing reads thousands. */
  async summary(ref: SessionRef): Promise<Summary | Tombstone> {
    return parseSummary(await this.#summaryText(ref.commit), ref);
  }

  /** False for a session that cannot be read, or is not sealed yet. */
  async isForgotten({ agent, id, commit }: SessionKey & { readonly commit?: string }): Promise<boolean> {
    try {
      return commit !== undefined && isTombstone(await this.summary({ agent, id, commit }));
    } catch (error) {
      if (hasCode(error, 'damaged-session', 'newer-format')) return false;
      throw error;
    }
  }

  /** The session that a commit's summary names, whichever ref leads to it. */
  async sessionAt(commit: string): Promise<SessionKey | undefined> {
    const summary = tryParseJson(await this.#summaryText(commit));
    const { agent, id } = isObject(summary) ? summary : {};
    return typeof agent === 'string' && typeof id === 'string' ? sessionOfRef(refOf({ agent, id })) : undefined;
  }

  /** The object ids of the session's segments. */
  async segments(ref: SessionRef): Promise<string[]> {
    return segmentsIn(await this.#files(ref));
  }

  async segment(session: SessionKey, oid: string): Promise<Segment> {
    const blob = await this.blob(session, oid).catch(asDamage);
    if (blob instanceof Damage) return { records: [], problems: [blob.reason], damage: blob };
    const { records, problems } = parseRecords(blob, session);
    release(blob);
    return { records, problems: problems.map((problem) => `segment ${oid.slice(0, 12)}, ${problem}`) };
  }

  async recordsIn(session: SessionKey, segments: readonly string[]): Promise<Omit<SessionRecords, 'summary'>> {
    const parts = await mapConcurrently(segments, 16, (oid) => this.segment(session, oid));
    return {
      records: parts.flatMap(({ records }) => records),
      problems: parts.flatMap(({ problems }) => problems),
      lacksSegment: parts.some(({ damage }) => damage?.lostObject !== undefined),
    };
  }

  async commit(session: SessionKey, oid: string): Promise<Commit> {
    const commit = parseCommit((await this.#object(session, oid, 'commit')).content);
    if (commit.tree === '') throw new Damage(session, `commit ${oid.slice(0, 12)} names no tree`);
    return commit;
  }

  /** Every entry, plain or not. */
  async tree(session: SessionKey, oid: string): Promise<TreeEntry[]> {
    return parseTree(await this.#object(session, oid, 'tree'));
  }

  async blob(session: SessionKey, oid: string): Promise<Buffer> {
    return (await this.#object(session, oid, 'blob')).content;
  }

  /** Who the user is to git. */
  identity(): Promise<Identity | undefined> {
    return (this.#identity ??= identityOf(this.repository));
  }

  [Symbol.dispose](): void {
    this.objects.close();
    this.checker.close();
  }

  async #summaryText(commit: string): Promise<string | undefined> {
    const blob = await this.objects.read(`${commit}:${SUMMARY_FILE}`, MAX_SUMMARY_BYTES).catch(unlessCorrupt);
    return blob?.content.toString();
  }

  async #files(ref: SessionRef): Promise<TreeEntry[]> {
    const files = await this.tree(ref, (await this.commit(ref, ref.commit)).tree);
    if (!files.every(isPlainFile)) throw new Damage(ref, 'its tree holds more than plain files');
    return files;
  }

  async #object(session: SessionKey, oid: string, type: ObjectType, reader = this.objects): Promise<GitObject> {
    const object = await reader.read(oid, MAX_BYTES[type]).catch(unlessCorrupt);
    if (object?.type === type && object.size <= MAX_BYTES[type]) return object;
    const name = `${type} ${oid.slice(0, 12)}`;
    if (!object) throw new Damage(session, `${name} is missing or corrupt`, oid);
    throw new Damage(
      session,
      `${name} is ${object.type === type ? `over ${MAX_BYTES[type] / MiB} MiB` : `a ${object.type}`}`,
    );
  }
}

function unlessCorrupt(error: unknown): undefined {
  if (hasCode(error, 'git-failed') && CORRUPT.test(messageOf(error))) return undefined;
  throw error;
}
