import type { Agent } from '../agent.ts';
import { viewTool } from './tools.ts';

export const copilot: Agent = {
  name: 'copilot',
  provider: 'copilot',
  label: 'Copilot CLI',
  projectFiles: ['.github/hooks/libra.json'],
  viewTool,
  hook: async () => (await import('./hook.ts')).readHook,
  installer: async () => (await import('./install.ts')).installer,
  transcripts: async () => (await import('./transcript.ts')).source,
};
