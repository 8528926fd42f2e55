import type { Draft } from '../agents/agent.ts';
import { FORMAT_VERSION, type AgentTraceEvent, type RedactedEvent, type SessionKey } from '../model/event.ts';
import { soundTokens } from '../model/tokens.ts';
import type { Redactor } from '../redact/redactor.ts';
import { omit } from '../support/fields.ts';
import { uniqueName } from '../support/files.ts';
import { relativeToRoots } from '../text/paths.ts';

/** Who saw a draft, and what it needs to become a record. */
export interface Witness {
  readonly session: SessionKey;
  readonly source: AgentTraceEvent['source'];
  /** The work trees that touched files are made relative to. */
  readonly roots: readonly string[];
  readonly redactor: Redactor;
}

const NOT_COPIED = new Set(['id', 'at', 'ended_at', 'paths', 'cwd', 'project', 'tool', 'git']);
const USUAL_TIME = /^2\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;

/** The one way from an agent's words to something that may be written to disk. `now` stands in for a missing time. */
export function stamp(draft: Draft, { session, source, roots, redactor }: Witness, now: string): RedactedEvent {
  const { id, paths = [], cwd, tool, git } = draft;
  const at = timeOf(draft.at) ?? now;
  const files = paths.map((path) => relativeToRoots(path, roots, cwd)).filter(Boolean);
  const record: Record<string, unknown> = {
    v: FORMAT_VERSION,
    id: id ?? `hook:${uniqueName()}`,
    session_id: session.id,
    agent: session.agent,
    at,
    kind: draft.kind,
    source,
  };
  // This runs for every record of an import, and a loop is several times faster than spreading.
  for (const name in draft) {
    const value = draft[name as keyof Draft];
    if (value !== undefined && !NOT_COPIED.has(name)) record[name] = value;
  }
  if (tool) record.tool = omit(tool);
  if (draft.tokens) record.tokens = soundTokens(draft.tokens);
  if (git) record.git = omit(git);
  const end = timeOf(draft.ended_at) ?? (tool?.output === undefined ? undefined : at);
  if (end !== undefined) record.ended_at = end;
  if (files.length > 0) record.files = [...new Set(files)];
  if (tool?.input !== undefined && cwd && cwd !== roots[0] && isNeverRecorded(cwd, roots, redactor))
    record.guard = 'never-record';
  return redactor.event(record as unknown as AgentTraceEvent, paths);
}

/** A command that runs inside such a folder names its files by paths that no pattern matches. */
function isNeverRecorded(folder: string, roots: readonly string[], redactor: Redactor): boolean {
  const isGuarded = (path = ''): boolean => path !== '' && redactor.guardFor(`${path}/any`) === 'never-record';
  // The first answer is remembered and so is quick; the second leaves out the folders above the repository.
  return isGuarded(folder) && isGuarded(relativeToRoots(folder, roots));
}

/** The time in the one form that records hold, which sorts as text. */
export function timeOf(at: string | number | undefined): string | undefined {
  if (at === undefined || (typeof at === 'string' && USUAL_TIME.test(at))) return at;
  const time = new Date(at);
  const year = time.getUTCFullYear();
  return year >= 1970 && year <= 9999 ? time.toISOString() : undefined;
}
