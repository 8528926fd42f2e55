import type { Agent } from '../agent.ts';
import { viewTool } from './tools.ts';

export const cline: Agent = {
  name: 'cline',
  provider: 'cline',
  label: 'Cline',
  projectFiles: ['.cline/hooks/TaskStart.mjs'],
  viewTool,
  hook: async () => (await import('./hook.ts')).readHook,
  installer: async () => (await import('./install.ts')).installer,
  transcripts: async () => (await import('./transcript.ts')).source,
};
