import type { ToolCall } from '../../model/event.ts';
import type { ToolView } from '../../model/tool-view.ts';
import { tryParseJson } from '../../support/json.ts';
import { fieldOf, subjectOf } from '../content.ts';
import { editsInPatch, pathsInPatch } from '../patch.ts';

const EDITORS = new Set(['create', 'edit', 'str_replace_editor']);
const PLAN = /^[^,]*[\\/]session-state[\\/][^\\/]+[\\/]plan\.md$/;
const EXIT_LINE = /\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>\s*$/;

/** Older versions send the arguments as JSON text. */
export function inputOf(args: unknown): unknown {
  return (typeof args === 'string' ? tryParseJson(args) : undefined) ?? args;
}

export function pathsOf(name: string | undefined, input: unknown): string[] {
  if (name === 'apply_patch') return pathsInPatch(subjectOf(input));
  const path = name === 'view' || EDITORS.has(name ?? '') ? fieldOf(input, 'path') : undefined;
  return path ? [path] : [];
}

export function viewTool({ name = '', input }: ToolCall): ToolView {
  const subject = pathsOf(name, input).join(', ');
  const isPlan = PLAN.test(subject);
  if (name === 'apply_patch') return { action: 'edit', subject, edits: editsInPatch(subjectOf(input)), isPlan };
  if (name === 'view' || fieldOf(input, 'command') === 'view') return { action: 'read', subject, edits: [] };
  if (EDITORS.has(name)) {
    const edit = { path: subject, before: fieldOf(input, 'old_str'), after: fieldOf(input, 'new_str', 'file_text') };
    return { action: 'edit', subject, edits: [edit], isPlan };
  }
  const action = name === 'bash' || name === 'powershell' ? 'shell' : 'other';
  return { action, subject: fieldOf(input, 'command', 'pattern', 'description') ?? subjectOf(input), edits: [] };
}

/** Copilot counts a command that ran as a success, and puts its exit code in the last line of the result. */
export function resultOf(text: string, failed: boolean): Pick<ToolCall, 'output' | 'exit_code' | 'failed'> {
  const [line = '', code] = EXIT_LINE.exec(text.slice(-100)) ?? [];
  const exit_code = code === undefined ? undefined : Number(code);
  return {
    output: text.slice(0, text.length - line.length),
    exit_code,
    failed: failed || Boolean(exit_code) || undefined,
  };
}
