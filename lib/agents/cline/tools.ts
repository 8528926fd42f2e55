import type { ToolCall } from '../../model/event.ts';
import type { ToolView } from '../../model/tool-view.ts';
import { isObject } from '../../support/json.ts';
import { fieldOf, subjectOf } from '../content.ts';
import { patchView } from '../patch.ts';

/** A stored call has one command or one file; see `callsOf`. */
export function viewTool({ name, input }: ToolCall): ToolView {
  const [first] = Object.values(isObject(input) ? input : {}).filter(Array.isArray);
  const subject = subjectOf(first?.[0] ?? input);
  switch (name) {
    case 'run_commands':
      return { action: 'shell', subject, edits: [] };
    case 'read_files':
      return { action: 'read', subject, edits: [] };
    case 'editor': {
      const path = fieldOf(input, 'path') ?? '';
      const edit = { path, before: fieldOf(input, 'old_text'), after: fieldOf(input, 'new_text') };
      return { action: 'edit', subject: path, edits: [edit] };
    }
    case 'apply_patch':
      return patchView(subject);
    default:
      return { action: 'other', subject: fieldOf(input, 'task') ?? subject, edits: [] };
  }
}
