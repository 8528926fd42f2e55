import { installerOf } from '../opencode-core/install.ts';

export const installer = installerOf({ program: 'kilo', schema: 'https://app.kilo.ai/config.json' });
