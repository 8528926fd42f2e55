import { installerOf } from '../opencode-core/install.ts';
import { VERSION_2_PLUGIN } from './plugin.ts';

export const installer = installerOf({
  program: 'opencode',
  schema: 'https://opencode.ai/config.json',
  pluginEnding: VERSION_2_PLUGIN,
  faultOf: (text) => (text.includes('export default') ? undefined : 'OpenCode 2 does not load it'),
});
