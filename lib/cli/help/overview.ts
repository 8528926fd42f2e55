import type { Commands } from '../command.ts';
import { shortNameOf } from '../lookup.ts';
import type { Screen } from '../text/screen.ts';
import { GLOBAL_FLAGS, labelOf } from './signature.ts';

const INTRO = [
  "libra keeps the record of your coding agents' sessions in git.",
  '',
  'Usage: libra <command> [flags]',
  'The word `agent` is optional: `libra search` is `libra agent search`.',
];

/** One line a command, under its category. */
export function renderOverview(commands: Commands, { paint }: Screen): string {
  const rows = [
    ...commands.map((command) => ({
      category: 'Other',
      description: '',
      ...command.usage,
      name: shortNameOf(command),
    })),
    ...GLOBAL_FLAGS.map((flag) => ({ ...flag, category: 'Flags', name: labelOf(flag) })),
    { category: 'Flags', name: '--version', description: 'Print the version' },
  ];
  const width = Math.max(...rows.map(({ name }) => name.length));
  const sections = [...new Set(rows.map(({ category }) => category))].map((category) => [
    paint('bold', category),
    ...rows
      .filter((row) => row.category === category)
      .map(({ name, description }) => `  ${name.padEnd(width)}  ${description}`),
  ]);
  return [INTRO, ...sections].map((lines) => lines.join('\n')).join('\n\n');
}
