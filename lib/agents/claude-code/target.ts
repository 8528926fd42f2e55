import type { Target } from '../../hookfile/target.ts';

export const target: Target = {
  name: 'claude',
  label: 'Claude Code',
  versionProbed: '2.1.358',
  manifestFile: '.claude-plugin/plugin.json',
  hookFile: 'hooks/hooks.json',
  form: 'envelope',
  events: { PreToolUse: 'PreToolUse', UserPromptSubmit: 'UserPromptSubmit' },
  toolEvents: ['PreToolUse', 'PostToolUse', 'PostToolUseFailure'],
  matchers: { shell: 'Bash' },
  matcherForm: 'names',
  time: { unit: 'seconds', fractions: true },
  rootToken: '${CLAUDE_PLUGIN_ROOT}',
  windows: { matchers: { shell: 'PowerShell' } },
};
