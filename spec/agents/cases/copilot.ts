import { CopilotLog } from '../../record/copilot.ts';
import { callPlayer, hookPlayer } from '../play.ts';

export const turn = {
  prompt: 'Add a greeting file',
  file: 'hello.txt',
  reply: 'hello',
  failed: ['view', 'bash'],
  tokens: { input: 420, output: 120, cache_read: 180, cache_write: 0 },
};

export const tools = {
  shell: (command) => ({ name: 'powershell', input: { command } }),
  read: (path) => ({ name: 'view', input: { path } }),
  write: (path, file_text) => ({ name: 'create', input: { path, file_text } }),
};

export const play = hookPlayer('copilot', 'run-basic');

export const playCalls = callPlayer('copilot', ({ name, input, output }, { dir }) => ({
  sessionId: 'calls',
  cwd: dir,
  toolName: name,
  toolArgs: input,
  toolResult: { resultType: 'success', textResultForLlm: output },
}));

export const logs = { copilot: CopilotLog };
