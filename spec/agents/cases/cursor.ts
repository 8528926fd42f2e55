import { slugOf } from '../../../lib/agents/cursor/workspace.ts';
import { NO_TOKENS } from '../../../lib/model/tokens.ts';
import { callPlayer, hookPlayer } from '../play.ts';

export const turn = {
  prompt: 'Add a greeting file',
  file: 'hello.txt',
  reply: 'Added hello.txt.',
  failed: ['Shell'],
  tokens: { input: 270, output: 80, cache_read: 120, cache_write: 10 },
  imported: { failed: [], tokens: NO_TOKENS, hasModel: false },
};

export const tools = {
  shell: (command) => ({ name: 'Shell', input: { command, cwd: '' } }),
  read: (file_path) => ({ name: 'Read', input: { file_path } }),
  write: (file_path, content) => ({ name: 'Write', input: { file_path, content } }),
};

export function play(project, { edit = (text) => text, deliveries } = {}) {
  const inProject = (text) => edit(text.replaceAll('home-dev-project', slugOf(project.dir)));
  return hookPlayer('cursor', 'run-basic')(project, { edit: inProject, deliveries });
}

export const playCalls = callPlayer('cursor', ({ id, name, input, output }, { dir }) => ({
  conversation_id: 'calls',
  workspace_roots: [dir],
  tool_use_id: id,
  tool_name: name,
  tool_input: input,
  tool_output: output,
}));
