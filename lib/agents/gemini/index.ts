import type { RetiredAgent } from '../agent.ts';

export const gemini: RetiredAgent = {
  name: 'gemini',
  label: 'Gemini CLI',
  installer: async () => (await import('./install.ts')).uninstaller,
};
