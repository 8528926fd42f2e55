import type { Agent } from '../agent.ts';
import { viewTool } from './tools.ts';

export const claudeCode: Agent = {
  name: 'claude-code',
  provider: 'claude',
  label: 'Claude Code',
  launchDirectory: (env) => env.CLAUDE_PROJECT_DIR,
  projectFiles: ['.claude/settings.local.json', '.claude/settings.json'],
  viewTool,
  hook: async () => (await import('./hook.ts')).readHook,
  installer: async () => (await import('./install.ts')).installer,
  transcripts: async () => (await import('./transcript.ts')).source,
  resumer: async () => (await import('./resume.ts')).rebuild,
};
