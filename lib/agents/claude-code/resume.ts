import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Continuation, NativeTranscript, PastMessage } from '../resumer.ts';
import { claudeHome, projectSlug } from './home.ts';

export function rebuild({ id, cwd, env, at, messages }: Continuation): NativeTranscript {
  let parentUuid: string | null = null;
  const records = messages.flatMap(apiMessages).map((message) => {
    const uuid = randomUUID();
    const record = {
      parentUuid,
      isSidechain: false,
      type: message.role,
      message,
      uuid,
      timestamp: at,
      cwd,
      sessionId: id,
    };
    parentUuid = uuid;
    return record;
  });
  const path = join(claudeHome(env), 'projects', projectSlug(cwd), `${id}.jsonl`);
  return { path, records, command: `claude --resume ${id}` };
}

function apiMessages(message: PastMessage, index: number): { role: string; content: unknown }[] {
  const assistant = (block: object) => ({
    id: `msg_rebuilt_${index}`,
    type: 'message',
    role: 'assistant',
    content: [block],
  });
  if (message.role !== 'tool') {
    const { role, text } = message;
    return [role === 'user' ? { role, content: text } : assistant({ type: 'text', text })];
  }
  const { name, input, command, output, failed } = message;
  const id = `toolu_rebuilt_${index}`;
  const call = command === undefined ? { name, input } : { name: 'Bash', input: { command } };
  return [
    assistant({ type: 'tool_use', id, ...call }),
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: output, is_error: failed }] },
  ];
}
