import { viewTool } from '../../agents/registry.ts';
import type { PastCall, PastMessage } from '../../agents/resumer.ts';
import type { ToolCall } from '../../model/event.ts';
import type { SessionEvent } from '../../model/timeline.ts';
import { isObject } from '../../support/json.ts';
import { mapStrings } from './map-strings.ts';

/** What the main agent was told and said, with the paths of the machine that recorded it moved to `workTree`. */
export function conversationOf(events: readonly SessionEvent[], workTree: string): PastMessage[] {
  const messages = events.flatMap((event): PastMessage[] => {
    const { kind, text, tool, subagent, agent } = event;
    if (subagent !== undefined) return [];
    if (tool) return [pastCall(agent, tool)];
    if (!text?.trim()) return [];
    if (kind === 'reply') return [{ role: 'assistant', text }];
    return kind === 'prompt' || kind === 'notice' ? [{ role: 'user', text }] : [];
  });
  const root = recordedRoot(events);
  return root === undefined ? messages : mapStrings(messages, (text) => text.replaceAll(root, () => `${workTree}/`));
}

function pastCall(agent: string, tool: ToolCall): PastCall {
  const { action, subject } = viewTool(agent, tool);
  return {
    role: 'tool',
    // Model providers refuse any other name, and an input that is not an object.
    name: (tool.name || 'tool').replaceAll(/[^\w-]/g, '_').slice(0, 64),
    input: isObject(tool.input) ? tool.input : { input: tool.input ?? '' },
    command: action === 'shell' ? subject : undefined,
    output: tool.output || (tool.output === undefined ? '(the call did not finish)' : '(no output)'),
    failed: tool.failed ?? false,
  };
}

/** The work tree that the session ran in, with a final `/`, as the first call that names a file in full shows it. */
function recordedRoot(events: readonly SessionEvent[]): string | undefined {
  for (const { agent, tool, files: [file] = [] } of events) {
    const path = tool && file ? viewTool(agent, tool).subject : '';
    if (file && /^\/[^,]+\//.test(path) && path.endsWith(`/${file}`) && path.length > file.length + 1)
      return path.slice(0, -file.length);
  }
  return undefined;
}
