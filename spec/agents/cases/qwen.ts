import { QwenLog } from '../../record/qwen.ts';
import { callPlayer, hookPlayer, lifecyclePayload } from '../play.ts';

export const turn = {
  prompt: 'Add a greeting file',
  file: 'hello.txt',
  reply: 'Added hello.txt.',
  failed: ['run_shell_command'],
  tokens: { input: 280, output: 80, cache_read: 120, cache_write: 0 },
};

export const tools = {
  shell: (command) => ({ name: 'run_shell_command', input: { command } }),
  read: (file_path) => ({ name: 'read_file', input: { file_path } }),
  write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
};

export const play = hookPlayer('qwen', 'run-basic');

export const playCalls = callPlayer('qwen', (call, project) => ({
  ...lifecyclePayload(call, project),
  tool_call_id: call.id,
  tool_response: { llmContent: call.output },
}));

export const logs = { qwen: QwenLog };
