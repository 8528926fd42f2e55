import { entryFrom, STAMPS, type Entry } from './entry.ts';
import { PathList } from '../path-list.ts';

export type File = readonly [path: string, entry: Entry];

const OID_BYTES = 20;
const NO_OID = '0'.repeat(2 * OID_BYTES);
const RECORD_BYTES = OID_BYTES + 8 * STAMPS.length;
const CTIME_AT = OID_BYTES + 8 * STAMPS.indexOf('ctime');
const HEADER_BYTES = 4;

/**
 * Every file at some time, stored once for all the trees that differ little from it: a count, records of one size,
 * and the sorted paths. A snapshot looks at few of its entries, so they are decoded one by one.
 */
export class Base {
  static readonly EMPTY = new Base('', new PathList(''), Buffer.alloc(0));

  readonly name: string;
  readonly paths: PathList;
  readonly bytes: Buffer;

  private constructor(name: string, paths: PathList, bytes: Buffer) {
    this.name = name;
    this.paths = paths;
    this.bytes = bytes;
  }

  /** `files` are sorted by path. */
  static of(name: string, files: readonly File[]): Base {
    const records = Buffer.alloc(HEADER_BYTES + files.length * RECORD_BYTES);
    let at = records.writeUInt32LE(files.length);
    for (const [, entry] of files) {
      at += records.write(entry.oid || NO_OID, at, 'hex');
      for (const stamp of STAMPS) at = records.writeDoubleLE(entry[stamp], at);
    }
    const paths = new PathList(files.map(([path]) => `${path}\0`).join(''));
    return new Base(name, paths, Buffer.concat([records, Buffer.from(paths.text, 'latin1')]));
  }

  /** Undefined if it was cut short. */
  static parse(name: string, bytes: Buffer): Base | undefined {
    const count = bytes.length < HEADER_BYTES ? -1 : bytes.readUInt32LE();
    const paths = new PathList(bytes.toString('latin1', HEADER_BYTES + count * RECORD_BYTES));
    return paths.length === count ? new Base(name, paths, bytes) : undefined;
  }

  get(path: string): Entry | undefined {
    const index = this.paths.indexOf(path);
    return index < 0 ? undefined : this.entryAt(index);
  }

  entryAt(index: number): Entry {
    const start = HEADER_BYTES + index * RECORD_BYTES;
    const oid = this.bytes.toString('hex', start, start + OID_BYTES);
    const stamps = STAMPS.map((_, field) => this.bytes.readDoubleLE(start + OID_BYTES + 8 * field));
    return entryFrom(oid === NO_OID ? '' : oid, stamps);
  }

  changedSince(time: number): string[] {
    const view = new DataView(this.bytes.buffer, this.bytes.byteOffset);
    return this.paths.filter((index) => view.getFloat64(HEADER_BYTES + index * RECORD_BYTES + CTIME_AT, true) >= time);
  }
}
