import { resolve } from 'node:path';
import { respondAsChat } from './chat-completions.ts';

export { TOKENS } from './chat-completions.ts';

/** `prefix` starts the names of the program's variables. */
export function launch({ cwd, prompt, extraArgs }, url, prefix = 'OPENCODE') {
  const mock = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${url}/v1`, apiKey: 'made-up-key' },
    models: { 'mock-model': { limit: { context: 200_000, output: 8000 } } },
  };
  const config = {
    model: 'mock/mock-model',
    enabled_providers: ['mock'],
    provider: { mock },
    permission: { bash: 'allow', edit: 'allow' },
    share: 'disabled',
  };
  const switches = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'].map((name) => [
    `${prefix}_DISABLE_${name}`,
    '1',
  ]);
  return {
    command: 'opencode',
    args: ['run', ...extraArgs, prompt],
    env: {
      ...Object.fromEntries(switches),
      NO_COLOR: '1',
      PWD: cwd,
      [`${prefix}_CONFIG_CONTENT`]: JSON.stringify(config),
      npm_config_offline: 'true',
    },
  };
}

export function respond(request, { cwd }) {
  return respondAsChat(request, (step) => {
    if ('shell' in step) return ['bash', { command: step.shell, description: 'Run a command' }];
    if ('write' in step) return ['write', { filePath: resolve(cwd, step.write), content: step.content }];
    return [step.tool, step.input];
  });
}
