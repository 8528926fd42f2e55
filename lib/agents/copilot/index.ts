import type { Agent } from '../agent.ts';
import { readHook } from './hook.ts';
import { viewTool } from './tools.ts';

export const copilot: Agent = {
  name: 'copilot',
  provider: 'copilot',
  label: 'Copilot CLI',
  readHook,
  viewTool,
  installer: async () => (await import('./install.ts')).installer,
  transcripts: async () => (await import('./transcript.ts')).source,
};
