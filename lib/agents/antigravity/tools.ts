import type { ToolCall } from '../../model/event.ts';
import type { ToolView } from '../../model/tool-view.ts';
import { isObject, tryParseJson } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { fieldOf, subjectOf } from '../content.ts';

/** Captions for the user interface, which the hook and the transcript do not both carry. */
const CAPTIONS = new Set(['toolAction', 'toolSummary']);

const PLAN = /[\\/]antigravity[\w-]*[\\/]brain[\\/][^\\/]+[\\/](?:implementation_plan|task|walkthrough)\.md$/;

/** A call from a hook or a transcript, with arguments that arrive JSON-encoded twice decoded. */
export function callOf(call: unknown): Pick<Draft, 'paths'> & { tool: ToolCall } {
  const args = Object.entries(isObject(call) && isObject(call.args) ? call.args : {}).filter(
    ([name]) => !CAPTIONS.has(name),
  );
  const decoded = args.map(
    ([name, value]) => [name, typeof value === 'string' ? tryParseJson(value) : undefined] as const,
  );
  const input = Object.fromEntries(decoded.every(([, value]) => value !== undefined) ? decoded : args);
  const path = pathOf(input);
  return { tool: { id: '', name: fieldOf(call, 'name'), input }, paths: path ? [path] : [] };
}

export function viewTool({ name, input }: ToolCall): ToolView {
  if (name === 'run_command')
    return { action: 'shell', subject: fieldOf(input, 'CommandLine') ?? '', edits: [], folder: fieldOf(input, 'Cwd') };
  const path = pathOf(input);
  if (path === undefined) return { action: 'other', subject: subjectOf(input), edits: [] };
  if (name === 'view_file') return { action: 'read', subject: path, edits: [] };
  const chunks: unknown[] =
    isObject(input) && Array.isArray(input.ReplacementChunks) ? input.ReplacementChunks : [input];
  const edits = chunks.map((chunk) => ({
    path,
    before: fieldOf(chunk, 'TargetContent'),
    after: fieldOf(chunk, 'ReplacementContent', 'CodeContent'),
  }));
  return { action: 'edit', subject: path, edits, isPlan: PLAN.test(path) };
}

function pathOf(input: unknown): string | undefined {
  return fieldOf(input, 'TargetFile', 'AbsolutePath');
}
