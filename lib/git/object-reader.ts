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

const NEWLINE = 0x0a;
/** After this many exits with no answer between them, the fault is git's and not an object's. */
const MAX_RESTARTS = 16;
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
  #chunks: Buffer[] = [];
  #buffered = 0;
  #needed = 1;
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
    this.#chunks = [];
    this.#answered = this.#buffered = 0;
    this.#needed = 1;
    return unanswered;
  }

  #receive(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#buffered += chunk.length;
    if (this.#buffered < this.#needed) return;
    let rest = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    for (let used = this.#answer(rest); used !== 0; used = this.#answer(rest)) {
      if (used === 'oversized') return this.#skipOversized();
      rest = rest.subarray(used);
    }
    this.#chunks = rest.length > 0 ? [rest] : [];
    this.#buffered = rest.length;
    this.#requests.splice(0, this.#answered);
    this.#answered = 0;
  }

  /** Starting a new git is quicker than waiting for this one to unpack an object of any size. */
  #skipOversized(): void {
    for (const request of this.#abandon()) this.#send(request);
  }

  /** Answers the oldest request if `data` starts with its reply. Gives how many bytes of `data` are dealt with. */
  #answer(data: Buffer): number | 'oversized' {
    const start = data.indexOf(NEWLINE) + 1;
    this.#needed = data.length + 1;
    if (start === 0) return 0;
    const [, oid, type = '', digits] = /^([0-9a-f]{40,64}) (\w+) (\d+)\n$/.exec(data.toString('utf8', 0, start)) ?? [];
    const size = Number(digits);
    const hasBody = oid !== undefined && this.#withContent;
    const isOversized = hasBody && size > (this.#requests[this.#answered]?.maxBytes ?? Infinity);
    const end = hasBody && !isOversized ? start + size + 1 : start;
    if (data.length < end) {
      this.#needed = end;
      return 0;
    }
    const content = data.subarray(start, Math.max(start, end - 1));
    this.#restarts = 0;
    this.#requests[this.#answered++]?.resolve(oid ? { oid, type, size, content } : undefined);
    return isOversized ? 'oversized' : end;
  }
}
