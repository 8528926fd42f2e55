import type { TranscriptFormat } from '../../agents/transcript.ts';
import { localPath } from '../../store/local.ts';
import { identifyTranscript } from '../transcript/sample.ts';
import type { Repository } from '../../git/repository.ts';
import { tryWriteCache } from '../../store/cache.ts';
import { readText } from '../../support/files.ts';
import { isObject, tryParseJson } from '../../support/json.ts';

export interface AgentFormat extends TranscriptFormat {
  readonly agent: string;
}

export interface TranscriptFile {
  readonly path: string;
  readonly size: number;
  /** In milliseconds. */
  readonly modifiedAt: number;
}

export interface Identity {
  readonly agent: string;
  readonly id: string;
  readonly cwd: string | undefined;
}

type Entry = readonly [size: number, modifiedAt: number, agent: string, id: string, cwd: string | null];

/** Tells whose each transcript is, and remembers it, so that a file is opened again only once it has changed. */
export class Identities {
  readonly #path: string;
  readonly #known: Record<string, unknown>;
  readonly #seen: Record<string, Entry> = {};
  #hasLearnt = false;

  constructor(repository: Repository, name: string) {
    this.#path = localPath(repository, 'cache', `transcripts-${name}-1`);
    const known = tryParseJson(readText(this.#path));
    this.#known = isObject(known) ? known : {};
  }

  of(file: TranscriptFile, formats: readonly AgentFormat[]): Identity | undefined {
    const entry = this.#recall(file) ?? this.#learn(file, formats);
    if (!entry) return undefined;
    this.#seen[file.path] = entry;
    return { agent: entry[2], id: entry[3], cwd: entry[4] ?? undefined };
  }

  /** Keeps the files that were asked about, and so forgets the ones that are gone. */
  save(): void {
    if (this.#hasLearnt) tryWriteCache(this.#path, JSON.stringify(this.#seen));
  }

  #recall({ path, size, modifiedAt }: TranscriptFile): Entry | undefined {
    const entry = this.#known[path] as Entry | undefined;
    return entry?.[0] === size && entry[1] === modifiedAt ? entry : undefined;
  }

  #learn({ path, size, modifiedAt }: TranscriptFile, formats: readonly AgentFormat[]): Entry | undefined {
    const found = identifyTranscript(path, formats);
    if (!found) return undefined;
    this.#hasLearnt = true;
    return [size, modifiedAt, found.format.agent, found.sessionId, found.cwd ?? null];
  }
}
