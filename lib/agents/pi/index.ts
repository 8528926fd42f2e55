import type { Agent } from '../agent.ts';
import { viewTool } from './tools.ts';

export const pi: Agent = {
  name: 'pi',
  provider: 'pi',
  label: 'Pi',
  projectFiles: ['.pi/extensions/libra.js'],
  viewTool,
  hook: async () => (await import('./hook.ts')).readHook,
  installer: async () => (await import('./install.ts')).installer,
  transcripts: async () => (await import('./transcript.ts')).source,
};
