import type { Agent } from '../agent.ts';
import { fieldOf } from '../content.ts';
import { viewTool } from './tools.ts';

export const vscode: Agent = {
  name: 'vscode',
  provider: 'vscode',
  label: 'VS Code',
  projectFiles: ['.github/hooks/libra-vscode.json'],
  recognises: (payload) => /copilot-chat[\\/]transcripts[\\/]/i.test(fieldOf(payload, 'transcript_path') ?? ''),
  viewTool,
  hook: async () => (await import('./hook.ts')).readHook,
  installer: async () => (await import('./install.ts')).installer,
  transcripts: async () => (await import('./transcript.ts')).source,
};
