import type { ToolCall } from '../../model/event.ts';
import type { ToolView } from '../../model/tool-view.ts';
import { fieldOf, subjectOf } from '../content.ts';
import { changesIn, editOf } from '../edits.ts';
import { patchView } from '../patch.ts';

const EDIT_FIELDS = { before: 'oldString', after: ['newString', 'content', 'code', 'newCode'] };
const EDITORS = new Set([
  'create_file',
  'replace_string_in_file',
  'multi_replace_string_in_file',
  'insert_edit_into_file',
  'edit_notebook_file',
]);

export function viewTool({ name = '', input }: ToolCall): ToolView {
  if (name === 'apply_patch') return patchView(fieldOf(input, 'input') ?? '');
  if (name === 'read_file') return { action: 'read', subject: fieldOf(input, 'filePath') ?? '', edits: [] };
  if (EDITORS.has(name)) {
    const edits = changesIn(input, 'replacements').map((change) =>
      editOf(fieldOf(change, 'filePath') ?? '', change, EDIT_FIELDS),
    );
    return { action: 'edit', subject: [...new Set(edits.map(({ path }) => path))].join(', '), edits };
  }
  const subject = fieldOf(input, 'command', 'query', 'description') ?? subjectOf(input);
  return { action: name === 'run_in_terminal' ? 'shell' : 'other', subject, edits: [] };
}
