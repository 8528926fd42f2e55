import type { ToolCall } from '../../model/event.ts';
import type { ToolView } from '../../model/tool-view.ts';
import { fieldOf, subjectOf } from '../content.ts';
import { editOf } from '../edits.ts';

export const SHELL = 'run_shell_command';

const EDIT_FIELDS = { before: 'old_string', after: ['new_string', 'content', 'new_source'], everywhere: 'replace_all' };
/** Older versions call `edit` `replace`. */
const EDITORS = new Set(['write_file', 'edit', 'replace', 'notebook_edit']);

export function pathsOf({ name, input }: ToolCall): string[] {
  const path = fieldOf(
    input,
    'file_path',
    'absolute_path',
    'notebook_path',
    ...(name === 'grep_search' ? ['path'] : []),
  );
  return path ? [path] : [];
}

export function viewTool(tool: ToolCall): ToolView {
  const { name = '', input } = tool;
  const [path = ''] = pathsOf(tool);
  if (name === 'read_file') return { action: 'read', subject: path, edits: [] };
  if (EDITORS.has(name)) return { action: 'edit', subject: path, edits: [editOf(path, input, EDIT_FIELDS)] };
  const subject = fieldOf(input, 'command', 'pattern', 'description', 'url', 'query') ?? subjectOf(input);
  return { action: name === SHELL ? 'shell' : 'other', subject, edits: [], folder: fieldOf(input, 'directory') };
}
