import { jsonLines, relocated } from '../support/recordings.ts';
import { History } from './opencode-history.ts';
import { callPlayer, loadPlugin } from './play.ts';

export const tools = {
  shell: (command) => ({ name: 'bash', input: { command } }),
  read: (filePath) => ({ name: 'read', input: { filePath } }),
  write: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
};

/** Gives the `play` of OpenCode or a fork of it. A second delivery is a second copy of the plugin. */
export function pluginPlayer(program) {
  return async (project, { edit = (text) => text, deliveries = 1 } = {}) => {
    const load = (kind) => edit(relocated(project, `${program}/run-basic.${kind}`));
    const exported = JSON.parse(load('export.json'));
    {
      using history = new History(project, program);
      history.putExport(exported);
    }
    const { Libra } = await loadPlugin(project, `.${program}/plugins/libra.js`);
    const plugins = await Promise.all(Array.from({ length: deliveries }, () => Libra({ directory: project.dir })));
    for (const { event, payload } of jsonLines(load('hooks.jsonl'))) {
      const deliver = (plugin) =>
        payload?.type ? plugin.event({ event: payload }) : plugin[event]?.(payload?.input, payload?.output);
      await Promise.all(plugins.map(deliver));
    }
    return exported.info.id;
  };
}

export function partPlayer(program) {
  return callPlayer(program, ({ id, name, input, output }, { dir }) => ({
    sessionID: 'calls',
    directory: dir,
    parts: [{ id, type: 'tool', tool: name, state: { status: 'completed', input, output } }],
  }));
}
