import { jsonLines, relocated } from '../../support/recordings.ts';
import { callPlayer, sendHooks } from '../play.ts';

export const turn = {
  prompt: 'Add a greeting file',
  file: 'hello.txt',
  reply: 'Added hello.txt.',
  failed: ['run_commands'],
  tokens: { input: 280, output: 80, cache_read: 120, cache_write: 0 },
};

export const tools = {
  shell: (command) => ({ name: 'run_commands', input: { commands: [command] } }),
  read: (path) => ({ name: 'read_files', input: { files: [{ path }] } }),
  write: (path, new_text) => ({ name: 'editor', input: { path, new_text } }),
};

export const sessionFolder = (project, id) => `${project.home}/.cline/data/sessions/${id}`;

export async function play(project, { edit = (text) => text, deliveries = 1, run = 'run-basic' } = {}) {
  const load = (name) => edit(relocated(project, `cline/${name}`));
  const messages = JSON.parse(load(`${run}.messages.json`));
  const stem = `${sessionFolder(project, messages.sessionId)}/${messages.sessionId}`;
  project.write(`${stem}.messages.json`, JSON.stringify(messages, undefined, 2));
  project.write(`${stem}.json`, load('run-basic.session.json'));
  return sendHooks(project, 'cline', jsonLines(load(`${run}.hooks.jsonl`)), deliveries);
}

export const playCalls = callPlayer('cline', (tool_result, { dir }) => ({
  sessionContext: { rootSessionId: 'calls' },
  workspaceRoots: [dir],
  tool_result,
}));
