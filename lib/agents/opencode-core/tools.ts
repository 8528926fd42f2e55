import type { ToolCall } from '../../model/event.ts';
import type { ToolView } from '../../model/tool-view.ts';
import { isObject } from '../../support/json.ts';
import { fieldOf, subjectOf } from '../content.ts';
import { editsInPatch, pathsInPatch } from '../patch.ts';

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
    const changes: unknown[] = isObject(input) && Array.isArray(input.edits) ? input.edits : [input];
    const edits = changes.map((edit) => ({
      path: subject,
      before: fieldOf(edit, 'oldString'),
      after: fieldOf(edit, 'newString', 'content'),
      ...(isObject(edit) && edit.replaceAll === true && { everywhere: true }),
    }));
    return { action: 'edit', subject, edits, isPlan };
  }
  return {
    action: name === 'bash' || name === 'shell' ? 'shell' : 'other',
    subject: fieldOf(input, 'command', 'pattern') ?? subjectOf(input),
    edits: [],
    folder: fieldOf(input, 'workdir'),
  };
}
