import type { ToolCall } from '../../model/event.ts';
import type { Draft } from '../agent.ts';
import { pathsIn } from '../view-paths.ts';
import { viewTool } from './tools.ts';

const EXIT_LINE = /Command exited with code (\d+)\s*$/;

/** A call, or a part of one, as a hook or either of the editor's files has it. Some add a suffix to the model's id. */
export function callDraft(call: ToolCall): Draft {
  const id = call.id.replace(/__vscode-\d+$/, '');
  const code = call.name === 'run_in_terminal' ? EXIT_LINE.exec(call.output?.slice(-100) ?? '')?.[1] : undefined;
  const tool = { ...call, id, ...(Number(code) > 0 && { exit_code: Number(code), failed: true }) };
  return {
    ...(id ? { id: `tool:${id}` } : { provisional: true }),
    kind: 'tool-use',
    tool,
    paths: pathsIn(viewTool(tool)),
  };
}
