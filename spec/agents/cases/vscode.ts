import { pathToFileURL } from 'node:url';
import { relocated } from '../../support/recordings.ts';
import { callPlayer, hookPlayer, lifecyclePayload } from '../play.ts';

export const turn = {
  prompt: 'Add a greeting file',
  file: 'hello.txt',
  reply: 'Added hello.txt.',
  failed: ['run_in_terminal'],
  tokens: { input: 100, output: 80, cache_read: 0, cache_write: 0 },
};

export const tools = {
  shell: (command) => ({ name: 'run_in_terminal', input: { command } }),
  read: (filePath) => ({ name: 'read_file', input: { filePath } }),
  write: (filePath, content) => ({ name: 'create_file', input: { filePath, content } }),
};

export const ID = '0a1b2c3d-1111-4222-8333-444455556666';

/** Where the editor keeps the recorded session. */
export function filesOf(project) {
  const storage = `${project.home}/.config/Code/User/workspaceStorage/5f2a`;
  project.write(`${storage}/workspace.json`, JSON.stringify({ folder: pathToFileURL(project.dir) }));
  return {
    chat: `${storage}/chatSessions/${ID}.jsonl`,
    transcript: `${storage}/GitHub.copilot-chat/transcripts/${ID}.jsonl`,
  };
}

export function play(project, { edit = (text) => text, deliveries } = {}) {
  project.write(filesOf(project).chat, edit(relocated(project, 'vscode/run-basic.chat.jsonl')));
  return hookPlayer('vscode', 'run-basic')(project, { edit, deliveries });
}

export const playCalls = callPlayer('vscode', lifecyclePayload);
