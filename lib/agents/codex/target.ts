import type { HookFormat } from '../../hookfile/target.ts';

export const format: HookFormat = {
  form: 'envelope',
  toolEvents: ['PreToolUse', 'PostToolUse'],
  time: { unit: 'seconds', fractions: false },
  rejectsBom: true,
};
