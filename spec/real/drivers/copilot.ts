import { resolve } from 'node:path';
import { respondAsChat } from './chat-completions.ts';

export { TOKENS } from './chat-completions.ts';

/** `plugin` in the script is a folder to load as a plugin. */
export function launch({ prompt, plugin, extraArgs }, url) {
  return {
    command: 'copilot',
    args: ['--prompt', prompt, ...(plugin ? ['--plugin-dir', plugin] : []), ...extraArgs],
    env: {
      NO_COLOR: '1',
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: 'made-up-key',
      COPILOT_MODEL: 'mock-model',
      // This also trusts the folder, without which project hooks are skipped.
      COPILOT_ALLOW_ALL: 'true',
    },
  };
}

export function respond(request, { cwd }) {
  return respondAsChat(request, (step) => {
    if ('shell' in step) return ['bash', { command: step.shell, description: 'Run a command' }];
    if ('write' in step) return ['create', { path: resolve(cwd, step.write), file_text: step.content }];
    return [step.tool, step.input];
  });
}
