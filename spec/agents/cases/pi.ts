import { PiLog } from '../../record/pi.ts';
import { jsonLines, relocated } from '../../support/recordings.ts';
import { callPlayer, loadPlugin } from '../play.ts';

export const turn = {
  prompt: 'Add a greeting file',
  file: 'hello.txt',
  reply: 'Added hello.txt.',
  failed: ['bash'],
  tokens: { input: 280, output: 80, cache_read: 120, cache_write: 0 },
};

export const tools = {
  shell: (command) => ({ name: 'bash', input: { command } }),
  read: (path) => ({ name: 'read', input: { path: `@${path}` } }),
  write: (path, content) => ({ name: 'write', input: { path, content } }),
};

export function trust(project) {
  project.write('../home/.pi/agent/trust.json', JSON.stringify({ [project.root]: true }));
}

/** A second delivery is a second copy of the extension. */
export async function play(project, { edit = (text) => text, deliveries = 1 } = {}) {
  const load = (kind) => edit(relocated(project, `pi/run-basic.${kind}.jsonl`));
  const recording = jsonLines(load('hooks'));
  const { sessionId, sessionFile, cwd, model } = recording[0].context;
  if (sessionFile) project.write(sessionFile, load('transcript'));

  const { default: extend } = await loadPlugin(project, '.pi/extensions/libra.js');
  const handlers = [];
  for (let left = deliveries; left > 0; left--) extend({ on: (name, handle) => handlers.push({ name, handle }) });
  const sessionManager = { getSessionId: () => sessionId, getSessionFile: () => sessionFile };
  for (const { event, payload } of recording) {
    for (const { handle } of handlers.filter(({ name }) => name === event))
      await handle(payload, { sessionManager, cwd, model: { id: model } });
  }
  return sessionId;
}

export const playCalls = callPlayer('pi', ({ output, ...call }, { dir }) => ({
  sessionId: 'calls',
  cwd: dir,
  call: { ...call, content: [{ type: 'text', text: output }] },
}));

export const logs = { pi: PiLog };
