import type { Agent } from '../agent.ts';
import { viewTool } from './tools.ts';

export const qwen: Agent = {
  name: 'qwen',
  provider: 'qwen',
  label: 'Qwen Code',
  projectFiles: ['.qwen/settings.json'],
  launchDirectory: (env) => env.QWEN_PROJECT_DIR,
  viewTool,
  hook: async () => (await import('./hook.ts')).readHook,
  installer: async () => (await import('./install.ts')).installer,
  transcripts: async () => (await import('./transcript.ts')).source,
};
