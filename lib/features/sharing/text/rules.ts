import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { viewTool } from '../../../agents/registry.ts';
import { shellOf } from '../../../capture/stamp.ts';
import type { Repository } from '../../../git/repository.ts';
import { LibraError } from '../../../model/errors.ts';
import type { AgentTraceEvent, Guard, SessionKey } from '../../../model/event.ts';
import { groupRecords } from '../../../model/fold.ts';
import type { ToolView } from '../../../model/tool-view.ts';
import { certainSecrets } from '../../../redact/known-secrets.ts';
import { createRedactor, type Redactor, type RedactorOptions } from '../../../redact/redactor.ts';
import { redactorOptions } from '../../../redact/repository.ts';
import { noteDefaultBranch } from '../../../settings/remembered.ts';
import { isObject } from '../../../support/json.ts';
import { eventIdOf, lineOf, type SegmentLine } from '../../../store/segment-line.ts';

const STRUCTURAL_FIELD = /^(?:id|session_id|agent|at|ended_at|kind|source|replaces|turn_id)$/;

/** Today's rules and settings, applied to what is already stored. */
export class RedactionRules {
  readonly #options: RedactorOptions & { readonly workTree: string };
  /** Without the values that `removing` added. */
  readonly #base?: Redactor;
  readonly redactor: Redactor;

  private constructor(options: RedactorOptions & { readonly workTree: string }, base?: Redactor) {
    this.#options = options;
    this.#base = base;
    this.redactor = createRedactor(options);
  }

  static of(repository: Repository): RedactionRules {
    const { workTree, env } = repository;
    noteDefaultBranch(repository);
    return new RedactionRules({ ...redactorOptions(workTree, env, { onSlow: refuseSlowPattern }), workTree });
  }

  /** The same rules, which also remove these values, even where the settings allow one. */
  removing(values: readonly string[]): RedactionRules {
    if (values.length === 0) return this;
    const { known = [], allow = [] } = this.#options;
    const allowed = allow.filter((text) => !values.some((value) => text.includes(value)));
    return new RedactionRules(
      {
        ...this.#options,
        known: [...known, ...certainSecrets(values)],
        allow: allowed,
      },
      this.#base ?? this.redactor,
    );
  }

  /**
   * The lines that lose something, each with its redacted form. A tool's output may be stored apart from the input
   * that names a guarded file, so `context` gives the session's other lines.
   */
  changes(
    session: SessionKey,
    lines: readonly SegmentLine[],
    context: readonly SegmentLine[] = [],
  ): Map<SegmentLine, SegmentLine> {
    const changes = new Map<SegmentLine, SegmentLine>();
    const own = new Set(lines);
    const ids = new Set(lines.flatMap((line) => [eventIdOf(line), line.fields?.replaces]));
    const calls = [...lines, ...context.filter((line) => ids.has(eventIdOf(line)))].filter(isToolCall);
    const redact = (line: SegmentLine, guard?: Guard): Guard | undefined => {
      const [redacted, found] = this.#redact(session, line, guard);
      if (redacted !== line && own.has(line)) changes.set(line, redacted);
      return found;
    };
    for (const parts of groupRecords(calls.map((line) => ({ ...recordOf(line), line }))).values()) {
      let guard: Guard | undefined;
      for (const { line } of parts.toSorted((a, b) => Number(!a.tool?.input) - Number(!b.tool?.input))) {
        guard = redact(line, guard) ?? guard;
      }
    }
    for (const line of lines) if (!isToolCall(line)) redact(line);
    return changes;
  }

  #redact(session: SessionKey, line: SegmentLine, known: Guard | undefined): [SegmentLine, Guard | undefined] {
    if (!line.fields) {
      const text = this.redactor.text(line.text);
      return [text === line.text ? line : { text }, undefined];
    }
    const record = recordOf(line);
    const guard = known === 'never-record' ? known : (record.guard ?? known);
    const { tool } = record;
    const hasInput = isToolCall(line) && tool?.input !== undefined && typeof tool.name === 'string';
    const view = hasInput ? viewTool(session.agent, tool) : undefined;
    const paths = isToolCall(line) ? this.#pathsOf(record, view) : [];
    const { command } = shellOf(view, undefined);
    const redacted = this.redactor.event(guard ? { ...record, guard } : record, paths, { command });
    if (this.#base) Object.assign(redacted, this.#base.event(structureOf(record)));
    // A guard that takes nothing out is no reason to rewrite a session.
    const isSame = isDeepStrictEqual({ ...redacted, guard }, { ...record, guard });
    return [isSame ? line : lineOf(redacted), redacted.guard];
  }

  #pathsOf({ files }: AgentTraceEvent, view: ToolView | undefined): string[] {
    if (Array.isArray(files))
      return files.flatMap((file) => (typeof file === 'string' ? join(this.#options.workTree, file) : []));
    if (!view) return [];
    return view.action === 'read' ? [view.subject] : view.edits.map(({ path }) => path);
  }
}

/** Stored text may be the only copy, so it is not dropped on account of a slow pattern. It is not sent either. */
function refuseSlowPattern(pattern: string): never {
  const next = 'mend it, then run `libra settings --accept`';
  throw new LibraError('slow-pattern', `the pattern ${pattern} takes too long on its text; ${next}`);
}

/** The fields that say what a record is and where it belongs. A scrubbed value may be a common word, and must spare them. */
function structureOf(record: AgentTraceEvent): AgentTraceEvent {
  return Object.fromEntries(Object.entries(record).filter(([name]) => STRUCTURAL_FIELD.test(name))) as AgentTraceEvent;
}

export const isToolCall = (line: SegmentLine): boolean => eventIdOf(line) !== undefined && isObject(line.fields?.tool);

/** Not validated: a line of a newer or unknown format must be redacted too, and the redactor takes any object. */
export const recordOf = ({ fields }: SegmentLine): AgentTraceEvent => fields as unknown as AgentTraceEvent;
