import { identityOf, type Identity } from '../git/identity.ts';
import { ObjectReader } from '../git/object-reader.ts';
import type { Repository } from '../git/repository.ts';
import { git } from '../git/run.ts';
import { parseTree } from '../git/tree.ts';
import type { SessionKey } from '../model/event.ts';
import { parseRecords, type ParsedRecords } from '../model/record.ts';
import { damaged, parseSummary, type Summary, type Tombstone } from '../model/summary.ts';
import { mapConcurrently } from '../support/collections.ts';
import { refOf, SEGMENT_SUFFIX, sessionOfRef, SUMMARY_FILE, TRACES } from './layout.ts';

/** A session at one commit. */
export interface SessionRef extends SessionKey {
  readonly commit: string;
}

/** The session in one line of a listing; undefined for a ref that libra would not have made. */
export function refOfLine(line: string, prefix: string = TRACES): SessionRef | undefined {
  const session = sessionOfRef(line.slice(41), prefix);
  return session && { agent: session.agent, id: session.id, commit: line.slice(0, 40) };
}

/** Reads what is sealed under `refs/libra/traces`; `commitSession` writes there. Open it with `using`. */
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
  async refs(prefix: string = TRACES): Promise<SessionRef[]> {
    return (await this.listing(prefix)).split('\n').flatMap((line) => refOfLine(line, prefix) ?? []);
  }

  /** `<commit> <ref>\n` for each ref. */
  listing(prefix: string = TRACES): Promise<string> {
    return git(this.repository, ['for-each-ref', '--format=%(objectname) %(refname)', prefix]);
  }

  async head({ agent, id }: SessionKey): Promise<SessionRef | undefined> {
    const commit = (await this.checker.read(refOf({ agent, id })))?.oid;
    return commit === undefined ? undefined : { agent, id, commit };
  }

  async summary(ref: SessionRef): Promise<Summary | Tombstone> {
    return parseSummary((await this.objects.read(`${ref.commit}:${SUMMARY_FILE}`))?.content.toString(), ref);
  }

  /** The object ids of the session's segments. */
  async segments(ref: SessionRef): Promise<string[]> {
    const tree = await this.objects.read(`${ref.commit}^{tree}`);
    if (!tree) throw damaged(ref, `commit ${ref.commit} or its tree is missing`);
    const files = parseTree(tree.content).filter(
      ({ mode, path }) => mode === '100644' && path.endsWith(SEGMENT_SUFFIX),
    );
    return [...new Set(files.map(({ oid }) => oid))];
  }

  async segment(session: SessionKey, oid: string): Promise<ParsedRecords> {
    const blob = await this.objects.read(oid);
    if (blob?.type !== 'blob') return { records: [], problems: [`segment ${oid.slice(0, 12)} is missing`] };
    const { records, problems } = parseRecords(blob.content.toString(), session);
    return { records, problems: problems.map((problem) => `segment ${oid.slice(0, 12)}, ${problem}`) };
  }

  async records(ref: SessionRef): Promise<ParsedRecords> {
    const parts = await mapConcurrently(await this.segments(ref), 16, (oid) => this.segment(ref, oid));
    return { records: parts.flatMap(({ records }) => records), problems: parts.flatMap(({ problems }) => problems) };
  }

  /** Who the user is to git. */
  identity(): Promise<Identity | undefined> {
    return (this.#identity ??= identityOf(this.repository));
  }

  [Symbol.dispose](): void {
    this.objects.close();
    this.checker.close();
  }
}
