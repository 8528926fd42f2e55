import type { ToolCall } from '../../model/event.ts';
import type { ToolView } from '../../model/tool-view.ts';
import { fieldOf, subjectOf } from '../content.ts';
import { changesIn, editOf } from '../edits.ts';
import { editsInPatch, pathsInPatch } from '../patch.ts';

const EDIT_FIELDS = { before: 'oldString', after: ['newString', 'content'], everywhere: 'replaceAll' };
const PLAN = /^[^,]*(?:opencode|kilo)[\\/]plans?[\\/][^\\/]+\.md$/;

/** The tools whose `path` is a file that they show or change. Version 1 calls it `filePath`, but for `grep`. */
const TAKES_PATH = new Set<unknown>(['read', 'write', 'edit', 'grep']);

export function pathsOf({ name, input }: ToolCall): string[] {
  const path = fieldOf(input, 'filePath') ?? (TAKES_PATH.has(name) ? fieldOf(input, 'path') : undefined);
  return path ? [path] : pathsInPatch(fieldOf(input, 'patchText') ?? '');
}

export function viewTool(tool: ToolCall): ToolView {
  const { name, input } = tool;
  const subject = pathsOf(tool).join(', ');
  const isPlan = PLAN.test(subject);
  const patch = fieldOf(input, 'patchText');
  if (patch !== undefined) return { action: 'edit', subject, edits: editsInPatch(patch), isPlan };
  if (name === 'read') return { action: 'read', subject, edits: [] };
  if (name === 'write' || name === 'edit' || name === 'multiedit') {
    const edits = changesIn(input, 'edits').map((change) => editOf(subject, change, EDIT_FIELDS));
    return { action: 'edit', subject, edits, isPlan };
  }
  return {
    action: name === 'bash' || name === 'shell' ? 'shell' : 'other',
    subject: fieldOf(input, 'command', 'pattern') ?? subjectOf(input),
    edits: [],
    folder: fieldOf(input, 'workdir'),
  };
}
