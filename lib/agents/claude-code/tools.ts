import type { ToolCall } from '../../model/event.ts';
import type { ToolView } from '../../model/tool-view.ts';
import { imageMarker } from '../../redact/content.ts';
import { isObject } from '../../support/json.ts';
import { fieldOf, subjectOf, textOf } from '../content.ts';
import { changesIn, editOf } from '../edits.ts';

const EDITORS = new Set(['Write', 'Edit', 'MultiEdit', 'NotebookEdit']);
const EDIT_FIELDS = { before: 'old_string', after: ['new_string', 'content', 'new_source'], everywhere: 'replace_all' };
const PLAN = /claude[^\\/]*[\\/]plans[\\/][^\\/]+\.md$/;

export function pathsOf(name: string | undefined, input: unknown): string[] {
  const path = fieldOf(input, 'file_path', 'notebook_path') ?? (name === 'Grep' ? fieldOf(input, 'path') : undefined);
  return path ? [path] : [];
}

export function viewTool({ name = '', input }: ToolCall): ToolView {
  const [path = ''] = pathsOf(name, input);
  if (EDITORS.has(name)) {
    const edits = changesIn(input, 'edits').map((change) => editOf(path, change, EDIT_FIELDS));
    return { action: 'edit', subject: path, edits, isPlan: PLAN.test(path) };
  }
  if (name === 'Read') return { action: 'read', subject: path, edits: [] };
  const subject = fieldOf(input, 'command', 'pattern', 'description', 'url', 'query') ?? subjectOf(input);
  return { action: name === 'Bash' || name === 'PowerShell' ? 'shell' : 'other', subject, edits: [] };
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
