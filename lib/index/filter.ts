import type { Value } from '../support/sqlite/database.ts';

export interface SessionFilter {
  readonly agent?: string;
  /** Sessions with an event at or after this time. */
  readonly since?: string;
  /** Sessions with an event before this time. */
  readonly until?: string;
  readonly branch?: string;
  /** A part of the author's name or address, in any case. */
  readonly author?: string;
  readonly stem?: string;
  /** Sessions that read or changed this repository-relative file, or any file in this folder. */
  readonly file?: string;
}

const FILTERS = ['agent', 'since', 'until', 'branch', 'author', 'stem', 'file'] as const;

const CONDITIONS: Readonly<Record<keyof SessionFilter, string>> = {
  agent: 'agent = :agent',
  since: 'last_event_at >= :since',
  until: `summary ->> 'started_at' < :until`,
  branch: `:branch IN (SELECT value FROM json_each(summary, '$.branches'))`,
  author: `summary ->> 'author' GLOB :author`,
  stem: 'stem = :stem',
  // "0" is the character after "/", so the range holds the path and all below it. The root folder's path is empty.
  file: `id IN (SELECT session FROM files WHERE path >= :file AND path < iif(:file = '', x'', :file || '0')
    AND (:file IN ('', path) OR path > :file || '/'))`,
};

/** A condition on the table `sessions`. Forgotten and unreadable ones never match, since they have no time. */
export function matching(filter: SessionFilter): { where: string; values: Record<string, Value> } {
  const given = { ...filter, author: filter.author && inAnyCase(filter.author) };
  const names = FILTERS.filter((name) => given[name] !== undefined);
  return {
    where: ['last_event_at NOT NULL', ...names.map((name) => CONDITIONS[name])].join(' AND '),
    values: Object.fromEntries(names.map((name) => [`:${name}`, given[name] ?? null])),
  };
}

export function isNarrowing(filter: SessionFilter): boolean {
  return FILTERS.some((name) => filter[name] !== undefined);
}

/** A GLOB pattern for texts that hold `part`. SQLite itself knows the cases of ASCII only. */
function inAnyCase(part: string): string {
  const letters = Array.from(part.normalize(), (letter) =>
    letter === '^' ? letter : `[${letter.toLowerCase()}${letter.toUpperCase()}]`,
  );
  return `*${letters.join('')}*`;
}
