import type { Draft } from '../agents/agent.ts';
import { viewTool } from '../agents/registry.ts';
import { timeOf } from '../agents/time.ts';
import { FORMAT_VERSION, type AgentTraceEvent, type RedactedEvent, type SessionKey } from '../model/event.ts';
import { isSoundCount, soundTokens } from '../model/tokens.ts';
import type { ToolView } from '../model/tool-view.ts';
import type { EventContext, Redactor } from '../redact/redactor.ts';
import { omit } from '../support/fields.ts';
import { uniqueName } from '../support/files.ts';
import { normalise, relativeToRoots } from '../text/paths.ts';

/** What a draft needs to become a record. */
export interface StampContext {
  readonly session: SessionKey;
  readonly source: AgentTraceEvent['source'];
  /** The work trees that touched files are made relative to. */
  readonly roots: readonly string[];
  readonly redactor: Redactor;
  /** Collects the secrets that are taken out. */
  readonly found?: Set<string>;
}

/** An impossible figure in one of these would make the whole record unreadable. */
const AMOUNTS = ['calls', 'cost_usd', 'ordinal', 'from_ordinal'] as const;

const NOT_COPIED = new Set(['id', 'at', 'ended_at', 'paths', 'cwd', 'project', 'tool', 'git']);

/** Turns a draft into a redacted record, which alone may be written to disk. `now` stands in for a missing time. */
export function stamp(draft: Draft, context: StampContext, now: string): RedactedEvent {
  const { session, source, roots, redactor, found } = context;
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
  for (const name of AMOUNTS) if (name in record && !isSoundCount(draft[name] ?? 0)) delete record[name];
  if (git) record.git = omit(git);
  const end = timeOf(draft.ended_at) ?? (tool?.output === undefined ? undefined : at);
  if (end !== undefined) record.ended_at = end;
  if (files.length > 0) record.files = [...new Set(files)];
  const view = tool?.input === undefined ? undefined : viewTool(session.agent, tool);
  return redactor.event(record as unknown as AgentTraceEvent, paths, { ...shellOf(view, cwd), found });
}

/** The command of a call, and the folder that the call ran in. */
export function shellOf(view: ToolView | undefined, cwd: string | undefined): Pick<EventContext, 'command' | 'cwd'> {
  return {
    command: view?.action === 'shell' ? view.subject : undefined,
    cwd: view?.folder ? normalise(view.folder, cwd ?? '/') : cwd,
  };
}
