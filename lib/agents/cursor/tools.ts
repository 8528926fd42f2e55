import type { ToolCall } from '../../model/event.ts';
import type { ToolView } from '../../model/tool-view.ts';
import { fieldOf, subjectOf } from '../content.ts';
import { editOf } from '../edits.ts';
import { patchView } from '../patch.ts';

const EDIT_FIELDS = { before: 'old_string', after: ['new_string', 'contents', 'content'], everywhere: 'replace_all' };
const PLAN = /\.cursor[\\/]plans[\\/][^\\/]+\.md$/;

/** Hooks and the transcript have different names for the same fields, and both are stored. */
export function viewTool({ name, input }: ToolCall): ToolView {
  const path = fieldOf(input, 'path', 'file_path', 'target_notebook') ?? '';
  switch (name) {
    case 'Shell': {
      const folder = fieldOf(input, 'working_directory', 'cwd') || undefined;
      return { action: 'shell', subject: fieldOf(input, 'command') ?? '', edits: [], folder };
    }
    case 'Read':
    case 'ReadFile':
      return { action: 'read', subject: path, edits: [] };
    case 'Write':
    case 'StrReplace':
    case 'EditNotebook':
    case 'Delete':
      return { action: 'edit', subject: path, edits: [editOf(path, input, EDIT_FIELDS)], isPlan: PLAN.test(path) };
    case 'ApplyPatch':
      return patchView(subjectOf(input));
    default: {
      const subject = fieldOf(input, 'pattern', 'glob_pattern', 'search_term', 'query', 'url', 'description');
      return { action: 'other', subject: subject ?? subjectOf(input), edits: [] };
    }
  }
}

/** A hook may report any kind of edit as a `Write`, and leaves out or adds fields of other calls. */
export function callKey(tool: ToolCall): string {
  const { action, subject, edits } = viewTool(tool);
  return `${action} ${edits[0]?.path ?? subject}`;
}
