import type { Agent } from '../agent.ts';
import { viewTool } from '../opencode-core/tools.ts';

export const kilo: Agent = {
  name: 'kilo',
  provider: 'kilo',
  label: 'Kilo',
  projectFiles: ['.kilo/plugins/libra.js'],
  viewTool,
  hook: async () => (await import('./hook.ts')).readHook,
  installer: async () => (await import('./install.ts')).installer,
  transcripts: async () => (await import('./transcript.ts')).source,
};
