import type { Agent } from '../agent.ts';
import { viewTool } from '../opencode-core/tools.ts';

export const opencode: Agent = {
  name: 'opencode',
  provider: 'opencode',
  label: 'OpenCode',
  projectFiles: ['.opencode/plugins/libra.js'],
  viewTool,
  hook: async () => (await import('./hook.ts')).readHook,
  installer: async () => (await import('./install.ts')).installer,
  transcripts: async () => (await import('./transcript.ts')).source,
};
