import type { ToolCall } from '../../model/event.ts';
import type { ToolView } from '../../model/tool-view.ts';
import { isObject, tryParseJson } from '../../support/json.ts';
import { fieldOf, subjectOf } from '../content.ts';

/**
 * The tool that runs a script of other tools' calls. Only those are recorded: the script and its output may hold the
 * content of any file that they touch, where no guard could tell.
 */
export const SCRIPT = 'codemode';

const FILE_TOOLS = new Set(['read', 'write', 'edit', 'grep']);

/** Pi drops the `@` that a model may copy from a prompt's mention of a file. */
export function pathsOf({ name = '', input }: ToolCall): string[] {
  const path = FILE_TOOLS.has(name) ? fieldOf(input, 'path', 'file_path')?.replace(/^@/, '') : undefined;
  return path ? [path] : [];
}

export function viewTool(tool: ToolCall): ToolView {
  const { name, input } = tool;
  const [path = ''] = pathsOf(tool);
  if (name === 'read') return { action: 'read', subject: path, edits: [] };
  if (name === 'write' || name === 'edit') {
    const edits = changesIn(input).map((change) => ({
      path,
      before: fieldOf(change, 'oldText'),
      after: fieldOf(change, 'newText', 'content'),
    }));
    return { action: 'edit', subject: path, edits };
  }
  const action = name === 'bash' || name === 'powershell' ? 'shell' : 'other';
  return { action, subject: fieldOf(input, 'command', 'pattern') ?? subjectOf(input), edits: [] };
}

/** Older versions take one change, beside the path. Some models send the list as JSON text, which Pi accepts. */
function changesIn(input: unknown): unknown[] {
  const edits = isObject(input) ? input.edits : undefined;
  return [(typeof edits === 'string' ? tryParseJson(edits) : edits) ?? input].flat();
}
