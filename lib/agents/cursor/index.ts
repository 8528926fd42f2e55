import type { Agent } from '../agent.ts';
import { callKey, viewTool } from './tools.ts';

export const cursor: Agent = {
  name: 'cursor',
  provider: 'cursor',
  label: 'Cursor',
  projectFiles: ['.cursor/hooks.json'],
  recognises: (payload) => 'cursor_version' in payload,
  viewTool,
  callKey,
  hook: async () => (await import('./hook.ts')).readHook,
  installer: async () => (await import('./install.ts')).installer,
  transcripts: async () => (await import('./transcript.ts')).source,
};
