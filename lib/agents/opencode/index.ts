import type { Agent } from '../agent.ts';
import { viewTool } from './tools.ts';

export const opencode: Agent = {
  name: 'opencode',
  provider: 'opencode',
  label: 'OpenCode',
  projectFiles: ['.opencode/plugins/libra.js'],
  viewTool,
  hook: async () => (await import('./hook.ts')).readHook,
  installer: async () => (await import('./install.ts')).installer,
};
