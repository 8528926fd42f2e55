import { CodexLog, PaginatedCodexLog } from '../../record/codex.ts';
import { callPlayer, hookPlayer, lifecyclePayload } from '../play.ts';

export const turn = {
  prompt: 'Add a greeting module',
  file: 'src/greet.js',
  reply: 'Added src/greet.js',
  failed: ['Bash', 'apply_patch'],
  tokens: { input: 7200, output: 400, cache_read: 3200, cache_write: 0 },
};

export const tools = {
  shell: (command) => ({ name: 'Bash', input: { command } }),
  write: (path, content) => ({
    name: 'apply_patch',
    input: { command: `*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch` },
  }),
};

export const play = hookPlayer('codex', 'run-basic');
export const playCalls = callPlayer('codex', lifecyclePayload);
export const logs = { codex: CodexLog, 'codex, paginated': PaginatedCodexLog };
