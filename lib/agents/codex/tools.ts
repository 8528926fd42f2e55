import type { ToolCall } from '../../model/event.ts';
import type { ToolView } from '../../model/tool-view.ts';
import { fieldOf, subjectOf } from '../content.ts';
import { editsInPatch, patchView, pathsInPatch } from '../patch.ts';

export const SHELL = 'Bash';
export const PATCH = 'apply_patch';

/** The lines of timing and status that Codex puts before a command's output. */
const PREAMBLE =
  /^(?:(?:Command:|Chunk ID|Wall time|Exit code|Process|Original token count|Total output lines).*\n){1,6}Output:\n/;

export function pathsOf(name: string | undefined, input: unknown): string[] {
  const command = fieldOf(input, 'command') ?? '';
  if (name === PATCH || name === SHELL) return pathsInPatch(command);
  const path = fieldOf(input, 'path', 'file_path');
  return path ? [path] : [];
}

export function viewTool({ name, input }: ToolCall): ToolView {
  const command = fieldOf(input, 'command') ?? '';
  if (name === PATCH) return patchView(command);
  if (name === SHELL) return { action: 'shell', subject: command, edits: editsInPatch(command) };
  return { action: 'other', subject: subjectOf(input), edits: [] };
}

/** Splits a tool's result into the output itself and the exit code, where it has one. */
export function resultOf(text: string): Pick<ToolCall, 'output' | 'exit_code' | 'failed'> {
  const preamble = PREAMBLE.exec(text)?.[0] ?? '';
  const code = /(?:Exit code:|exited with code) (-?\d+)/.exec(preamble)?.[1];
  return { output: text.slice(preamble.length), ...exitOf(code === undefined ? undefined : Number(code)) };
}

export function exitOf(code: unknown): Pick<ToolCall, 'exit_code' | 'failed'> {
  if (typeof code !== 'number') return {};
  return code ? { exit_code: code, failed: true } : { exit_code: code };
}
