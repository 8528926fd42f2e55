import { join } from 'node:path';
import type { Continuation, NativeTranscript, PastMessage } from '../resumer.ts';
import { codexHome } from './home.ts';
import { PATCH } from './tools.ts';

type Item = readonly [type: string, payload: object];

export function rebuild({ id, cwd, env, at, messages }: Continuation): NativeTranscript {
  const meta = { id, timestamp: at, cwd, originator: 'libra', cli_version: '0.0.0', source: 'cli' };
  const turn = { thread_id: id, turn_id: 'rebuilt' };
  const items: Item[] = [
    // Only in this mode does Codex go on to record each command of a code-mode script.
    ['session_meta', { ...meta, history_mode: 'paginated' }],
    ['event_msg', { type: 'task_started', ...turn }],
    ...messages.flatMap((message, index) => [...itemsOf(message, index), ...shownItems(message, index, turn)]),
    ['event_msg', { type: 'task_complete', ...turn }],
  ];
  const name = `rollout-${at.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`;
  return {
    path: join(codexHome(env), 'sessions', ...at.slice(0, 10).split('-'), name),
    records: items.map(([type, payload], ordinal) => ({ timestamp: at, ordinal, type, payload })),
    command: `codex resume ${id}`,
  };
}

/** What a Codex that knows the paginated mode shows, in place of the plain `event_msg`s. */
function shownItems(message: PastMessage, index: number, turn: object): Item[] {
  if (message.role === 'tool') return [];
  const [type, block] = message.role === 'user' ? ['UserMessage', 'text'] : ['AgentMessage', 'Text'];
  const item = { type, id: `item_rebuilt_${index}`, content: [{ type: block, text: message.text }] };
  return [['event_msg', { type: 'item_completed', ...turn, item }]];
}

/** The model is sent the `response_item`s, and the person is shown the `event_msg`s. */
function itemsOf(message: PastMessage, index: number): Item[] {
  if (message.role !== 'tool') {
    const { role, text } = message;
    const [shown, sent] = role === 'user' ? ['user_message', 'input_text'] : ['agent_message', 'output_text'];
    return [
      ['response_item', { type: 'message', role, content: [{ type: sent, text }] }],
      ['event_msg', { type: shown, message: text }],
    ];
  }
  const { name, input, command, output } = message;
  const call_id = `call_rebuilt_${index}`;
  const call =
    name === PATCH && typeof input.command === 'string'
      ? { type: 'custom_tool_call', name, input: input.command }
      : {
          type: 'function_call',
          name: command === undefined ? name : 'exec_command',
          arguments: JSON.stringify(command === undefined ? input : { cmd: command }),
        };
  return [
    ['response_item', { ...call, call_id }],
    ['response_item', { type: `${call.type}_output`, call_id, output }],
  ];
}
