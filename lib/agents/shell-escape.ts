import type { ToolCall } from '../model/event.ts';
import type { Draft } from './agent.ts';

/** A `!command` that a person ran. Its output goes into a call, where the redactor knows what it came from. */
export function shellEscapeDrafts(id: string, command: string, tool: ToolCall): Draft[] {
  return [
    { id: `notice:!${id}`, kind: 'notice', text: `! ${command}` },
    { id: `tool:${id}`, kind: 'tool-use', tool: { ...tool, input: { command } } },
  ];
}
