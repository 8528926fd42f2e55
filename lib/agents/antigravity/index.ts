import type { Agent } from '../agent.ts';
import { readHook } from './hook.ts';
import { viewTool } from './tools.ts';

export const antigravity: Agent = {
  name: 'antigravity',
  provider: 'antigravity',
  label: 'Antigravity CLI',
  readHook,
  viewTool,
  installer: async () => (await import('./install.ts')).installer,
  transcripts: async () => (await import('./transcript.ts')).source,
};
