import type { Agent } from '../agent.ts';
import { readHook } from './hook.ts';
import { viewTool } from './tools.ts';

export const opencode: Agent = {
  name: 'opencode',
  provider: 'opencode',
  label: 'OpenCode',
  readHook,
  viewTool,
  installer: async () => (await import('./install.ts')).installer,
};
