import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { respondAsChat } from './chat-completions.ts';

export { TOKENS } from './chat-completions.ts';

/** `node22` in the script is the folder of a Node that Pi can run on. With `untrusted`, Pi loads nothing of the project's. */
export function launch({ prompt, home, env, node22, untrusted, extraArgs }, url) {
  const folder = join(home, '.pi/agent');
  const mock = {
    baseUrl: `${url}/v1`,
    api: 'openai-completions',
    apiKey: 'made-up-key',
    models: [{ id: 'mock-model' }],
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'models.json'), JSON.stringify({ providers: { mock } }));
  const trust = untrusted ? [] : ['--approve'];
  return {
    command: 'pi',
    args: ['--provider', 'mock', '--model', 'mock-model', ...trust, ...extraArgs, '--print', prompt],
    env: { PATH: [node22, env.PATH].join(delimiter), NO_COLOR: '1', PI_OFFLINE: '1', PI_TELEMETRY: '0' },
  };
}

export function respond(request) {
  return respondAsChat(request, (step) => {
    if ('shell' in step) return ['bash', { command: step.shell }];
    if ('write' in step) return ['write', { path: step.write, content: step.content }];
    return [step.tool, step.input];
  });
}
