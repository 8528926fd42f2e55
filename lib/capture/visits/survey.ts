import * as v from 'valibot';
import type { Draft } from '../../agents/agent.ts';
import type { Cursor, TranscriptSource } from '../../agents/source.ts';
import { timeOf } from '../../agents/time.ts';
import type { SessionKey, ToolCall } from '../../model/event.ts';
import type { Infer } from '../../model/schema.ts';
import { hasRun } from '../../model/turn.ts';
import { cached } from '../../support/collections.ts';
import type { Env } from '../../support/environment.ts';
import { userHome } from '../../support/home.ts';
import { normalise } from '../../text/paths.ts';
import { changesOf } from './changes.ts';
import { isOptedOut } from './opted-out.ts';

const text = v.optional(v.string());
const number = v.optional(v.number());
const position = { id: v.string(), at: v.string(), seq: number, subagent: text };

/** A prompt or a withdrawal, with no text. */
const Landmark = v.object({
  ...position,
  kind: v.string(),
  ordinal: number,
  from_prompt: text,
  after_prompt: text,
  turns: number,
  from_ordinal: number,
});
export type Landmark = Infer<typeof Landmark>;

/** A tool call, and the work trees that it changes. */
const Change = v.object({ ...position, workTrees: v.array(v.string()), isCommand: v.boolean() });
type Change = Infer<typeof Change>;

/** Where a session's turns start, and what they change. It holds no captured text, and is kept on disk as it is. */
export const Survey = v.object({
  reader: number,
  cursors: v.record(v.string(), v.unknown()),
  landmarks: v.array(Landmark),
  changes: v.array(Change),
});
export type Survey = Infer<typeof Survey>;

export interface SurveyJob {
  readonly session: SessionKey;
  readonly source: TranscriptSource;
  readonly transcripts: readonly string[];
  /** Where the session was started, for a transcript that does not say. */
  readonly startedIn: string;
  readonly env: Env;
  /** The work tree that holds a path, if it is one whose changes are wanted. */
  workTreeOf(path: string): string | undefined;
}

const STEP_BYTES = 4 * 1024 * 1024;

/** Reads what the transcripts have gained since the `earlier` survey. */
export async function surveySession(job: SurveyJob, earlier?: Survey): Promise<Survey> {
  const { source, session } = job;
  const known = earlier?.reader === source.reader ? earlier : undefined;
  const surveyor = new Surveyor(job, known);
  const cursors: Record<string, Cursor> = { ...known?.cursors };
  const paths = new Set([...Object.keys(cursors), ...job.transcripts]);
  for (const path of paths) {
    for (let hasMore = true; hasMore;) {
      const request = { path, sessionId: session.id, cursor: cursors[path] ?? null, budget: STEP_BYTES };
      const result = await source.read(request, (draft, startedIn) => surveyor.take(draft, startedIn));
      if (result) cursors[path] = result.cursor;
      for (const companion of result?.companions ?? []) paths.add(companion);
      hasMore = result?.hasMore ?? false;
    }
  }
  const { landmarks, changes } = surveyor;
  return { reader: source.reader, cursors, landmarks: [...landmarks.values()], changes: [...changes.values()] };
}

class Surveyor {
  readonly landmarks: Map<string, Landmark>;
  readonly changes: Map<string, Change>;
  readonly #job: SurveyJob;
  readonly #home: string;
  readonly #optedOut = new Map<string, boolean>();

  constructor(job: SurveyJob, known: Survey | undefined) {
    this.landmarks = new Map(known?.landmarks.map((one) => [one.id, one]));
    this.changes = new Map(known?.changes.map((one) => [one.id, one]));
    this.#job = job;
    this.#home = normalise(userHome(job.env), '/');
  }

  take(draft: Draft, startedIn = this.#job.startedIn): void {
    const { id = '', kind, tool, subagent } = draft;
    if (tool) this.#takeCall(draft, tool, startedIn);
    else if ((kind === 'prompt' || kind === 'withdrawal') && subagent === undefined)
      this.landmarks.set(id, v.parse(Landmark, { ...draft, at: timeOf(draft.at) ?? '' }));
  }

  /** A call counts from its start, since some transcripts have no results, and no longer once it is known to be refused. */
  #takeCall(draft: Draft, tool: ToolCall, startedIn: string): void {
    const { id = '', seq, subagent, project = startedIn, cwd = project } = draft;
    if (tool.input !== undefined && !this.#isOptedOut(startedIn) && !this.#isOptedOut(project)) {
      const { files, targets, isCommand } = changesOf(this.#job.session.agent, tool, { cwd, home: this.#home });
      const workTrees = [...new Set([...files, ...targets].flatMap((path) => this.#job.workTreeOf(path) ?? []))];
      if (workTrees.length > 0 && !this.changes.has(id))
        this.changes.set(id, { id, at: timeOf(draft.at) ?? '', seq, subagent, workTrees, isCommand });
    }
    if (tool.failed && !(this.changes.get(id)?.isCommand && hasRun(tool))) this.changes.delete(id);
  }

  #isOptedOut(folder: string): boolean {
    return cached(this.#optedOut, folder, () => isOptedOut(folder, this.#job.session.agent));
  }
}
