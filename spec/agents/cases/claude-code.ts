import { ClaudeLog } from '../../record/claude-code.ts';
import { callPlayer, hookPlayer, lifecyclePayload } from '../play.ts';

export const turn = {
  prompt: 'Create notes.txt and check it',
  file: 'notes.txt',
  reply: 'notes.txt is ready.',
  failed: ['Bash'],
  tokens: { input: 952, output: 450, cache_read: 2700, cache_write: 180 },
};

export const tools = {
  shell: (command) => ({ name: 'Bash', input: { command } }),
  read: (file_path) => ({ name: 'Read', input: { file_path } }),
  write: (file_path, content) => ({ name: 'Write', input: { file_path, content } }),
};

export const play = hookPlayer('claude-code', 'run-headless');
export const playCalls = callPlayer('claude-code', lifecyclePayload);
export const logs = { 'claude-code': ClaudeLog };
