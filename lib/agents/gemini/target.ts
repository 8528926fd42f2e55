import type { Target } from '../../hookfile/target.ts';

export const target: Target = {
  name: 'gemini',
  label: 'Gemini CLI',
  versionProbed: '0.72.0',
  manifestFile: 'gemini-extension.json',
  hookFile: 'hooks/hooks.json',
  form: 'envelope',
  allowsComments: true,
  events: { PreToolUse: 'BeforeTool', UserPromptSubmit: 'BeforeAgent' },
  toolEvents: ['BeforeTool', 'AfterTool'],
  matchers: { shell: 'run_shell_command' },
  matcherForm: 'regex',
  time: { unit: 'milliseconds', fractions: false },
  rootToken: '${extensionPath}',
  windows: {},
};
