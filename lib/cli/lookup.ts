import type { Commands } from './command.ts';

export type CommandType = Commands[number];

/** The command that a command line starts with. */
export function findCommand(commands: Commands, args: readonly string[]): CommandType | undefined {
  return commands.find(({ paths }) => paths?.some((path) => path.every((word, index) => args[index] === word)));
}

/** The commands whose name starts with these words. */
export function commandsUnder(commands: Commands, words: readonly string[]): Commands {
  return commands.filter(
    ({ paths, usage }) => usage && paths?.some((path) => words.every((word, i) => path[i] === word)),
  );
}

/** `agent session list`, and never an alias. */
export function nameOf({ paths }: CommandType): string {
  return paths?.[0]?.join(' ') ?? '';
}
