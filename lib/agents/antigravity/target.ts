import type { Target } from '../../hookfile/target.ts';

export const target: Target = {
  name: 'antigravity',
  label: 'Antigravity CLI',
  versionProbed: '1.1.19',
  manifestFile: 'plugin.json',
  hookFile: 'hooks.json',
  form: 'named-map',
  events: { PreToolUse: 'PreToolUse', UserPromptSubmit: null },
  toolEvents: ['PreToolUse', 'PostToolUse'],
  matchers: { shell: 'run_command' },
  matcherForm: 'regex',
  matchAll: '*',
  time: { unit: 'seconds', fractions: false },
  rootToken: null,
};
