import type { Draft } from '../agents/agent.ts';
import { FORMAT_VERSION, type AgentTraceEvent, type RedactedEvent, type SessionKey } from '../model/event.ts';
import type { Redactor } from '../redact/redactor.ts';
import { uniqueName } from '../support/files.ts';
import { relativeToRoots } from '../support/paths.ts';

/** Who saw a draft, and what it needs to become a record. */
export interface Witness {
  readonly session: SessionKey;
  readonly source: AgentTraceEvent['source'];
  /** The work trees that touched files are made relative to. */
  readonly roots: readonly string[];
  readonly redactor: Redactor;
}

/** The one way from an agent's words to something that may be written to disk. `now` stands in for a missing time. */
export function stamp(draft: Draft, { session, source, roots, redactor }: Witness, now: string): RedactedEvent {
  const { id, at, ended_at, kind, paths = [], cwd, project: _, ...fields } = draft;
  const time = timeOf(at) ?? now;
  const files = paths.map((path) => relativeToRoots(path, roots, cwd)).filter(Boolean);
  const record = {
    v: FORMAT_VERSION,
    id: id ?? `hook:${uniqueName()}`,
    session_id: session.id,
    agent: session.agent,
    at: time,
    kind,
    source,
    ...fields,
    tool: fields.tool && defined(fields.tool),
    git: fields.git && defined(fields.git),
    ended_at: timeOf(ended_at) ?? (fields.tool?.output === undefined ? undefined : time),
    files: files.length > 0 ? [...new Set(files)] : undefined,
  };
  return redactor.event(defined(record) as AgentTraceEvent, paths);
}

/** The time in the one form that records hold, which sorts as text. */
export function timeOf(at: string | number | undefined): string | undefined {
  const time = new Date(at ?? NaN);
  const year = time.getUTCFullYear();
  return year >= 1970 && year <= 9999 ? time.toISOString() : undefined;
}

function defined<Fields extends object>(fields: Fields): Fields {
  const kept: Partial<Fields> = {};
  for (const name in fields) if (fields[name] !== undefined) kept[name] = fields[name];
  return kept as Fields;
}
