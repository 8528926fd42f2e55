import type { Target } from '../../hookfile/target.ts';

export const target: Target = {
  name: 'copilot',
  label: 'Copilot CLI',
  versionProbed: '1.0.102',
  manifestFile: 'plugin.json',
  hookFile: 'hooks.json',
  form: 'flat',
  preamble: { version: 1, disableAllHooks: false },
  events: { PreToolUse: 'preToolUse', UserPromptSubmit: 'userPromptSubmitted' },
  toolEvents: ['preToolUse', 'postToolUse'],
  matchers: { shell: 'bash' },
  matcherForm: 'regex',
  // `*` skips the hook, and an empty matcher discards the whole file.
  matchAll: '.*',
  time: { unit: 'seconds', fractions: false },
  rootToken: '${COPILOT_PLUGIN_ROOT}',
  windows: { field: 'powershell', rootToken: '${env:COPILOT_PLUGIN_ROOT}', matchers: { shell: 'powershell' } },
};
