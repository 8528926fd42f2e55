import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Repository } from './repository.ts';
import { cannotStartGit, gitFailed, NO_FETCH, spawnGit } from './run.ts';

export interface GitObject {
  readonly oid: string;
  readonly type: string;
  readonly size: number;
  /** Empty from a reader that only checks, and for an object that is larger than the request allows. */
  readonly content: Buffer;
}

interface Request {
  readonly name: string;
  readonly maxBytes: number;
  resolve(object: GitObject | undefined): void;
  reject(error: Error): void;
}

/** An object whose content is still coming. */
interface Body {
  readonly object: GitObject;
  filled: number;
}

const NEWLINE = 0x0a;
/** After this many exits with no answer between them, the fault is git's and not an object's. */
const MAX_RESTARTS = 16;
/** A buffer of this size shares its memory with no other. */
const LARGE_BYTES = 1024 * 1024;
const KEPT_STDERR = 2000;
/** Some gits exit on an object that a partial clone lacks, where others call it missing. */
const NOT_FETCHED = /could not fetch \w+ from promisor remote/;

/**
 * Reads objects through one `git cat-file`, which maps a pack where isomorphic-git would load and hash all of it.
 * Requests may overlap. A missing object is never fetched, even in a partial clone.
 */
export class ObjectReader {
  readonly #repository: Repository;
  readonly #withContent: boolean;
  #child?: ChildProcessWithoutNullStreams;
  #names: string[] = [];
  #requests: Request[] = [];
  #answered = 0;
  /** The start of a header whose end has not come yet. */
  #partial: Buffer = Buffer.alloc(0);
  #body?: Body;
  #restarts = 0;
  #isClosed = false;

  constructor(repository: Repository, mode: 'read' | 'check' = 'read') {
    this.#repository = repository;
    this.#withContent = mode === 'read';
  }

  /** `name` is anything on one line that `git rev-parse` takes. Gives undefined if there is no such object. */
  read(name: string, maxBytes: number = Infinity): Promise<GitObject | undefined> {
    return new Promise((resolve, reject) => this.#send({ name, maxBytes, resolve, reject }));
  }

  close(): void {
    this.#isClosed = true;
    this.#child?.stdin.end();
  }

  #send(request: Request): void {
    this.#child ??= this.#start();
    this.#requests.push(request);
    if (this.#names.push(request.name) === 1) queueMicrotask(() => this.#flush());
  }

  #flush(): void {
    if (this.#names.length > 0) this.#child?.stdin.write(`${this.#names.splice(0).join('\n')}\n`);
    if (this.#isClosed) this.close();
  }

  #start(): ChildProcessWithoutNullStreams {
    const args = ['cat-file', this.#withContent ? '--batch' : '--batch-check'];
    const child = spawnGit(this.#repository, args, NO_FETCH);
    let stderr = '';
    child.stderr.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-KEPT_STDERR)));
    child.stdout.on('data', (chunk: Buffer) => this.#receive(chunk));
    child.on('error', (error) => this.#stopped(child, cannotStartGit(error)));
    child.on('close', () => this.#stopped(child, gitFailed(args, stderr)));
    return child;
  }

  /** A corrupt object makes git exit. Only the request for it fails; a new git takes the others. */
  #stopped(child: ChildProcessWithoutNullStreams, error: Error): void {
    if (child !== this.#child) return;
    const [culprit, ...others] = this.#abandon();
    const isAbsent = NOT_FETCHED.test(error.message);
    if (isAbsent) culprit?.resolve(undefined);
    else culprit?.reject(error);
    const mayRestart = !this.#isClosed && (isAbsent || ++this.#restarts <= MAX_RESTARTS);
    for (const request of others) {
      if (mayRestart) this.#send(request);
      else request.reject(error);
    }
  }

  /** Ends the present git, and gives the requests that it has not answered. */
  #abandon(): Request[] {
    const unanswered = this.#requests.splice(0).slice(this.#answered);
    this.#child?.stdout.removeAllListeners('data').destroy();
    this.#child?.kill();
    this.#child = undefined;
    this.#names = [];
    this.#partial = Buffer.alloc(0);
    this.#body = undefined;
    this.#answered = 0;
    return unanswered;
  }

  #receive(chunk: Buffer): void {
    let rest: Buffer | undefined = this.#partial.length > 0 ? Buffer.concat([this.#partial, chunk]) : chunk;
    this.#partial = Buffer.alloc(0);
    while (rest?.length) rest = this.#body ? this.#readBody(this.#body, rest) : this.#readHeader(rest);
    this.#requests.splice(0, this.#answered);
    this.#answered = 0;
  }

  /** Gives what follows the header, if there is more to read now. */
  #readHeader(data: Buffer): Buffer | undefined {
    const start = data.indexOf(NEWLINE) + 1;
    if (start === 0) return void (this.#partial = data);
    const [, oid, type = '', digits] = /^([0-9a-f]{40,64}) (\w+) (\d+)\n$/.exec(data.toString('utf8', 0, start)) ?? [];
    const size = Number(digits);
    const rest = data.subarray(start);
    if (oid === undefined || !this.#withContent) {
      this.#answer(oid ? { oid, type, size, content: rest.subarray(0, 0) } : undefined);
    } else if (size > (this.#requests[this.#answered]?.maxBytes ?? Infinity)) {
      this.#answer({ oid, type, size, content: rest.subarray(0, 0) });
      // Starting a new git is quicker than waiting for this one to unpack an object of any size.
      for (const request of this.#abandon()) this.#send(request);
      return undefined;
    } else this.#body = { object: { oid, type, size, content: Buffer.allocUnsafe(size) }, filled: 0 };
    return rest;
  }

  /** The content is followed by a newline. */
  #readBody(body: Body, data: Buffer): Buffer | undefined {
    const copied = data.copy(body.object.content, body.filled);
    body.filled += copied;
    if (copied === data.length) return undefined;
    this.#body = undefined;
    this.#answer(body.object);
    return data.subarray(copied + 1);
  }

  #answer(object: GitObject | undefined): void {
    this.#restarts = 0;
    this.#requests[this.#answered++]?.resolve(object);
  }
}

/** Hands back the memory of a large object that has been parsed. V8 would keep it until its next full collection. */
export function release(content: Buffer): void {
  const { buffer } = content;
  if (content.length > LARGE_BYTES && buffer instanceof ArrayBuffer) structuredClone(buffer, { transfer: [buffer] });
}
