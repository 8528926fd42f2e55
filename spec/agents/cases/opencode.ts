import { jsonLines, relocated } from '../../support/recordings.ts';
import { callPlayer, loadPlugin } from '../play.ts';

export const turn = {
  prompt: 'Add a greeting file',
  file: 'hello.txt',
  reply: 'hello',
  failed: ['read'],
  tokens: { input: 280, output: 80, cache_read: 120, cache_write: 0 },
  imports: false,
};

export const tools = {
  shell: (command) => ({ name: 'bash', input: { command } }),
  read: (filePath) => ({ name: 'read', input: { filePath } }),
  write: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
};

/** A second delivery is a second copy of the plugin. */
export async function play(project, { edit = (text) => text, deliveries = 1 } = {}) {
  const recording = jsonLines(edit(relocated(project, 'opencode/run-basic.hooks.jsonl')));
  const { Libra } = await loadPlugin(project, '.opencode/plugins/libra.js');
  const plugins = await Promise.all(Array.from({ length: deliveries }, () => Libra({ directory: project.dir })));
  for (const { event, payload } of recording) {
    const deliver = (plugin) =>
      payload?.type ? plugin.event({ event: payload }) : plugin[event]?.(payload?.input, payload?.output);
    await Promise.all(plugins.map(deliver));
  }
  return recording.find(({ event }) => event === 'chat.message').payload.input.sessionID;
}

export const playCalls = callPlayer('opencode', ({ id, name, input, output }, { dir }) => ({
  sessionID: 'calls',
  directory: dir,
  parts: [{ id, type: 'tool', tool: name, state: { status: 'completed', input, output } }],
}));
