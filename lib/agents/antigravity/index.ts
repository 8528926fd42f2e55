import type { Agent } from '../agent.ts';
import { viewTool } from './tools.ts';

export const antigravity: Agent = {
  name: 'antigravity',
  provider: 'antigravity',
  label: 'Antigravity CLI',
  projectFiles: ['.agents/hooks.json'],
  viewTool,
  hook: async () => (await import('./hook.ts')).readHook,
  installer: async () => (await import('./install.ts')).installer,
  transcripts: async () => (await import('./transcript.ts')).source,
  importNeedsPath: true,
};
