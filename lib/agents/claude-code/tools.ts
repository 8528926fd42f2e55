import type { ToolCall } from '../../model/event.ts';
import type { ToolEdit, ToolView } from '../../model/tool-view.ts';
import { imageMarker } from '../../redact/content.ts';
import { isObject } from '../../support/json.ts';
import { fieldOf, subjectOf, textOf } from '../content.ts';

const EDITORS = new Set(['Write', 'Edit', 'MultiEdit', 'NotebookEdit']);
const PLAN = /claude[^\\/]*[\\/]plans[\\/][^\\/]+\.md$/;

export function pathsOf(name: string | undefined, input: unknown): string[] {
  const path = fieldOf(input, 'file_path', 'notebook_path') ?? (name === 'Grep' ? fieldOf(input, 'path') : undefined);
  return path ? [path] : [];
}

export function viewTool({ name = '', input }: ToolCall): ToolView {
  const [path = ''] = pathsOf(name, input);
  if (EDITORS.has(name)) return { action: 'edit', subject: path, edits: editsOf(path, input), isPlan: PLAN.test(path) };
  if (name === 'Read') return { action: 'read', subject: path, edits: [] };
  const subject = fieldOf(input, 'command', 'pattern', 'description', 'url', 'query') ?? subjectOf(input);
  return { action: name === 'Bash' || name === 'PowerShell' ? 'shell' : 'other', subject, edits: [] };
}

function editsOf(path: string, input: unknown): ToolEdit[] {
  const edits: unknown[] = isObject(input) && Array.isArray(input.edits) ? input.edits : [input];
  return edits.map((edit) => ({
    path,
    before: fieldOf(edit, 'old_string'),
    after: fieldOf(edit, 'new_string', 'content', 'new_source'),
    ...(isObject(edit) && edit.replace_all === true && { everywhere: true }),
  }));
}

/**
 * The text of a built-in tool's structured result, which the hook and the transcript both carry; undefined for any
 * other shape. The result of an edit repeats the whole file, so none of it is kept.
 */
export function resultText(result: unknown): string | undefined {
  if (!isObject(result)) return undefined;
  const { stdout, stderr, file, content, filenames } = result;
  if (typeof stdout === 'string') return [stdout, textOf(stderr)].filter(Boolean).join('\n');
  if (isObject(file) && typeof file.content === 'string') return file.content;
  if (isObject(file) && typeof file.base64 === 'string') return imageMarker(file.base64, fieldOf(file, 'type'));
  if ('structuredPatch' in result) return result.type === 'create' ? 'File created.' : 'File updated.';
  if (content) return textOf(content);
  if (Array.isArray(filenames) && filenames.length > 0) return textOf(filenames);
  return fieldOf(result, 'result');
}
