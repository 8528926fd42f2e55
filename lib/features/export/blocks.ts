import type { SessionEvent } from '../../model/timeline.ts';
import type { ToolView } from '../../model/tool-view.ts';
import type { Call, Step } from '../../model/turn.ts';
import { isObject } from '../../support/json.ts';
import type { FileDiff } from '../../text/diff-lines.ts';
import { plural } from '../../text/wording.ts';
import { diffsOfEdits, diffsOfPatch } from './diff.ts';

export interface ToolBlock {
  readonly type: 'tool';
  readonly name: string;
  readonly action: ToolView['action'];
  readonly subject: string;
  /** `failed` or `exit 2` */
  readonly failure?: string;
  /** The fields of the input. The name is empty for an input that has none. */
  readonly input: readonly (readonly [name: string, value: string])[];
  readonly diffs: readonly FileDiff[];
  readonly output: string;
  /** What the subagent that this call started did. */
  readonly blocks: Block[];
}

/** Something that happened in a turn, as every export shows it. */
export type Block =
  | ToolBlock
  | { readonly type: 'reply' | 'reasoning' | 'notice' | 'remark'; readonly text: string }
  | { readonly type: 'changes'; readonly name: string; readonly subject: string; readonly diffs: readonly FileDiff[] };

/** Undefined for bookkeeping. */
export function blockOf(step: Step): Block | undefined {
  if (step.tool) return toolBlock(step);
  const { event } = step;
  const { kind, text = '', files = [] } = event;
  if (kind === 'checkpoint' && files.length > 0) return changesBlock(event);
  const type = (['reply', 'reasoning', 'notice'] as const).find((spoken) => spoken === kind);
  if (type) return text.trim() === '' ? undefined : { type, text };
  const remark = remarkOn(event);
  return remark ? { type: 'remark', text: remark } : undefined;
}

/** What a turn's blocks changed: by its checkpoints, which see what a shell did too, or else by its tools' edits. */
export function diffsIn(blocks: readonly Block[]): FileDiff[] {
  const checkpointed = blocks.flatMap((block) => (block.type === 'changes' ? block.diffs : []));
  if (checkpointed.length > 0) return checkpointed;
  return blocks.flatMap((block) =>
    block.type === 'tool' && !block.failure ? [...block.diffs, ...diffsIn(block.blocks)] : [],
  );
}

/** Stands in for the call that started a subagent, where that is not known. */
export function subagentBlock(subject: string): ToolBlock {
  return { type: 'tool', name: 'Subagent', action: 'other', subject, input: [], diffs: [], output: '', blocks: [] };
}

function remarkOn({ kind, reason, model, text }: SessionEvent): string | undefined {
  if (kind === 'model-update') return model && `Model is now ${model}`;
  if (kind === 'rewind') return text;
  if (kind === 'compaction') return 'Context compacted';
  if (kind === 'session-start') return reason === 'resume' ? 'Resumed' : undefined;
  return kind === 'stop' ? reason && [`Stopped (${reason})`, text].filter(Boolean).join(': ') : undefined;
}

/** A stored patch is capped, so a file may be named with no lines. */
function changesBlock({ files = [], more_files = 0, text = '', inexact_text = '' }: SessionEvent): Block {
  const [exact, inexact] = [diffsOfPatch(text), diffsOfPatch(inexact_text)];
  const shown = new Set([...exact, ...inexact].map(({ path }) => path));
  const caveat = { sign: '@', text: '@@ may include changes from outside the turn @@' } as const;
  const diffs = [
    ...exact,
    ...inexact.map(({ path, lines }) => ({ path, lines: [caveat, ...lines] })),
    ...files.filter((path) => !shown.has(path)).map((path) => ({ path, lines: [] })),
  ];
  const name = `Changed ${plural(files.length + more_files, 'file')}`;
  return { type: 'changes', name, subject: files.join(', '), diffs };
}

function toolBlock({ event: { files = [] }, tool, view: { action, subject, edits } }: Call): ToolBlock {
  const diffs = diffsOfEdits(edits.map((edit) => ({ ...edit, path: shortPath(edit.path, files) })));
  const isShownByDiff = action === 'edit' && diffs.some(({ lines }) => lines.length > 0);
  return {
    type: 'tool',
    name: tool.name ?? 'Tool',
    action,
    subject: (action === 'read' || action === 'edit') && files.length > 0 ? files.join(', ') : subject,
    failure: tool.failed ? (tool.exit_code ? `exit ${tool.exit_code}` : 'failed') : undefined,
    input: isShownByDiff ? [] : fieldsOf(tool.input),
    diffs,
    output: tool.output?.trimEnd() ?? '',
    blocks: [],
  };
}

/** The repository-relative name of a path as the agent wrote it. */
function shortPath(path: string, files: readonly string[]): string {
  const written = path.replaceAll('\\', '/');
  return files.find((file) => written === file) ?? files.find((file) => written.endsWith(`/${file}`)) ?? path;
}

function fieldsOf(input: unknown): ToolBlock['input'] {
  const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value, undefined, 2));
  if (input === undefined) return [];
  return isObject(input) ? Object.entries(input).map(([name, value]) => [name, asText(value)]) : [['', asText(input)]];
}
