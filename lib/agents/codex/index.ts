import type { Agent } from '../agent.ts';
import { readHook } from './hook.ts';
import { viewTool } from './tools.ts';

export const codex: Agent = {
  name: 'codex',
  provider: 'codex',
  label: 'Codex',
  userWide: true,
  readHook,
  viewTool,
  installer: async () => (await import('./install.ts')).installer,
  transcripts: async () => (await import('./transcript.ts')).source,
  resumer: async () => (await import('./resume.ts')).rebuild,
};
