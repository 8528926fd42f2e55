import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { respondAsChat } from './chat-completions.ts';

export { TOKENS } from './chat-completions.ts';

const SETTINGS = {
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
  // The memory agent calls the model after each turn, and would use up steps.
  memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
};

/** Qwen Code stops reading when a command's shell exits, and so may lose a quick command's output. This makes it linger. */
const LINGER = `[ -z "$QWEN_CODE" ] || trap 'sleep 0.3' EXIT\n`;

/** The driver's settings are the system's, which leaves the user's file to libra. */
export function launch({ prompt, home, extraArgs }, url) {
  const settings = join(home, 'tmp/qwen-settings.json');
  writeFileSync(settings, JSON.stringify(SETTINGS));
  const startup = join(home, 'tmp/qwen-bash-env');
  writeFileSync(startup, LINGER);
  return {
    command: 'qwen',
    args: ['--auth-type', 'openai', '--yolo', ...extraArgs, '--prompt', prompt],
    env: {
      BASH_ENV: startup,
      NO_COLOR: '1',
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: 'made-up-key',
      OPENAI_MODEL: 'mock-model',
      QWEN_CODE_SYSTEM_SETTINGS_PATH: settings,
      QWEN_CODE_SUPPRESS_YOLO_WARNING: '1',
    },
  };
}

export function respond(request, { cwd }) {
  return respondAsChat(request, (step) => {
    if ('shell' in step) return ['run_shell_command', { command: step.shell, is_background: false }];
    if ('write' in step) return ['write_file', { file_path: resolve(cwd, step.write), content: step.content }];
    return [step.tool, step.input];
  });
}
