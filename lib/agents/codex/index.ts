import type { Agent } from '../agent.ts';
import { viewTool } from './tools.ts';

export const codex: Agent = {
  name: 'codex',
  provider: 'codex',
  label: 'Codex',
  userWide: true,
  viewTool,
  hook: async () => (await import('./hook.ts')).readHook,
  installer: async () => (await import('./install.ts')).installer,
  transcripts: async () => (await import('./transcript.ts')).source,
  resumer: async () => (await import('./resume.ts')).rebuild,
};
