import type { Commands } from './command.ts';
import type { Screen } from './text/screen.ts';

const GLOBAL_FLAGS = [
  ['--json', 'Print the result as JSON'],
  ['-q, --quiet', 'Print errors only'],
  ['-h, --help', "Show a command's flags and examples"],
  ['--version', 'Print the version'],
] as const;

/** The command that a command line starts with. */
export function findCommand(commands: Commands, args: readonly string[]): Commands[number] | undefined {
  return commands.find(({ paths }) => paths?.some((path) => path.every((word, index) => args[index] === word)));
}

/** The commands whose name starts with these words. */
export function commandsUnder(commands: Commands, words: readonly string[]): Commands {
  return commands.filter(
    ({ paths, usage }) => usage && paths?.some((path) => words.every((word, i) => path[i] === word)),
  );
}

/** One line a command, under its category. */
export function renderOverview(commands: Commands, { paint }: Screen): string {
  const rows = commands.map(({ paths, usage }) => ({
    category: usage?.category ?? 'Other',
    name: paths?.[0]?.join(' ') ?? '',
    description: usage?.description ?? '',
  }));
  const width = Math.max(...rows.map(({ name }) => name.length), ...GLOBAL_FLAGS.map(([flag]) => flag.length));
  const line = (name: string, description: string): string => `  ${name.padEnd(width)}  ${description}`;
  const sections = [...new Set(rows.map(({ category }) => category))].map((category) => [
    paint('bold', category),
    ...rows.filter((row) => row.category === category).map(({ name, description }) => line(name, description)),
  ]);
  const flags = [paint('bold', 'Flags'), ...GLOBAL_FLAGS.map(([flag, description]) => line(flag, description))];
  const intro = [
    "libra keeps the record of your coding agents' sessions in git.",
    '',
    'Usage: libra <command> [flags]',
  ];
  return [intro, ...sections, flags].map((lines) => lines.join('\n')).join('\n\n');
}
