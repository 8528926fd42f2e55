import type { ToolCall } from '../../model/event.ts';
import type { ToolView } from '../../model/tool-view.ts';
import { isObject } from '../../support/json.ts';
import { fieldOf, subjectOf } from '../content.ts';
import { patchView } from '../patch.ts';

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
    const changes: unknown[] = isObject(input) && Array.isArray(input.replacements) ? input.replacements : [input];
    const edits = changes.map((change) => ({
      path: fieldOf(change, 'filePath') ?? '',
      before: fieldOf(change, 'oldString'),
      after: fieldOf(change, 'newString', 'content', 'code', 'newCode'),
    }));
    return { action: 'edit', subject: [...new Set(edits.map(({ path }) => path))].join(', '), edits };
  }
  const subject = fieldOf(input, 'command', 'query', 'description') ?? subjectOf(input);
  return { action: name === 'run_in_terminal' ? 'shell' : 'other', subject, edits: [] };
}
