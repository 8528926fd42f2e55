import { PathList } from '../path-list.ts';
import { entryFrom, STAMPS, type FileEntry } from './file-entry.ts';

export type TreeFile = readonly [path: string, entry: FileEntry];

const HEADER_BYTES = 4;
const CTIME_AT = 8 * STAMPS.indexOf('ctime');
/** The id in the record of a file whose bytes were not saved. */
const NO_OID = /^0+$/;

/** Where a file's record starts. A record is the blob id, and then each stamp as a double. */
const recordAt = (index: number, oidBytes: number): number => HEADER_BYTES + index * (oidBytes + 8 * STAMPS.length);

/**
 * A full list of the work tree's files, stored once and shared by the trees that differ little from it. Its bytes are
 * a count, a fixed-size record for each file, and the sorted paths. Records are decoded on demand, as few are needed.
 */
export class BaseTree {
  static readonly EMPTY = new BaseTree('', new PathList(''), Buffer.alloc(0), 0);

  readonly name: string;
  readonly paths: PathList;
  readonly bytes: Buffer;
  readonly #oidBytes: number;

  private constructor(name: string, paths: PathList, bytes: Buffer, oidBytes: number) {
    this.name = name;
    this.paths = paths;
    this.bytes = bytes;
    this.#oidBytes = oidBytes;
  }

  /** `files` are sorted by path. */
  static of(name: string, files: readonly TreeFile[], oidBytes: number): BaseTree {
    const records = Buffer.alloc(recordAt(files.length, oidBytes));
    let at = records.writeUInt32LE(files.length);
    for (const [, entry] of files) {
      records.write(entry.oid, at, 'hex');
      at += oidBytes;
      for (const stamp of STAMPS) at = records.writeDoubleLE(entry[stamp], at);
    }
    const paths = new PathList(files.map(([path]) => `${path}\0`).join(''));
    return new BaseTree(name, paths, Buffer.concat([records, Buffer.from(paths.text, 'latin1')]), oidBytes);
  }

  /** Undefined if it was cut short. */
  static parse(name: string, bytes: Buffer, oidBytes: number): BaseTree | undefined {
    const count = bytes.length < HEADER_BYTES ? -1 : bytes.readUInt32LE();
    const paths = new PathList(bytes.toString('latin1', recordAt(count, oidBytes)));
    return paths.length === count ? new BaseTree(name, paths, bytes, oidBytes) : undefined;
  }

  get(path: string): FileEntry | undefined {
    const index = this.paths.indexOf(path);
    return index < 0 ? undefined : this.entryAt(index);
  }

  entryAt(index: number): FileEntry {
    const start = recordAt(index, this.#oidBytes);
    const stampsAt = start + this.#oidBytes;
    const oid = this.bytes.toString('hex', start, stampsAt);
    const stamps = STAMPS.map((_, field) => this.bytes.readDoubleLE(stampsAt + 8 * field));
    return entryFrom(NO_OID.test(oid) ? '' : oid, stamps);
  }

  /** The files whose bytes were not saved. */
  unsaved(): string[] {
    const view = new DataView(this.bytes.buffer, this.bytes.byteOffset);
    const oidBytes = this.#oidBytes;
    return this.paths.filter((index) => view.getUint32(recordAt(index, oidBytes)) === 0 && !this.entryAt(index).oid);
  }

  changedSince(time: number): string[] {
    const view = new DataView(this.bytes.buffer, this.bytes.byteOffset);
    const oidBytes = this.#oidBytes;
    return this.paths.filter((index) => view.getFloat64(recordAt(index, oidBytes) + oidBytes + CTIME_AT, true) >= time);
  }
}
