import type { Value } from './database.ts';

export interface SessionFilter {
  readonly agent?: string;
  /** Sessions with an event at or after this time. */
  readonly since?: string;
  /** Sessions with an event before this time. */
  readonly until?: string;
  readonly branch?: string;
  /** Sessions that read or changed this repository-relative file, or any file in this folder. */
  readonly file?: string;
}

const CONDITIONS: Readonly<Record<keyof SessionFilter, string>> = {
  agent: 'agent = :agent',
  since: 'last_event_at >= :since',
  until: `summary ->> 'started_at' < :until`,
  branch: `:branch IN (SELECT value FROM json_each(summary, '$.branches'))`,
  // "0" is the character after "/", so the range holds the path and all below it. The root folder's path is empty.
  file: `id IN (SELECT session FROM files WHERE path >= :file AND path < iif(:file = '', x'', :file || '0')
    AND (:file IN ('', path) OR path > :file || '/'))`,
};

/** A condition on the table `sessions`. Forgotten and unreadable ones never match, since they have no time. */
export function matching(filter: SessionFilter): { where: string; values: Record<string, Value> } {
  const names = (['agent', 'since', 'until', 'branch', 'file'] as const).filter((name) => filter[name] !== undefined);
  return {
    where: ['last_event_at NOT NULL', ...names.map((name) => CONDITIONS[name])].join(' AND '),
    values: Object.fromEntries(names.map((name) => [`:${name}`, filter[name] ?? null])),
  };
}
