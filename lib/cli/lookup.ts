import type { Commands } from './command.ts';

export type CommandType = Commands[number];

/** Most commands' names start with this word. A command line means the same with it and without it. */
export const OPTIONAL_WORD = 'agent';

export function withoutOptionalWord(words: readonly string[]): readonly string[] {
  return words[0] === OPTIONAL_WORD ? words.slice(1) : words;
}

/** A command's name and then its aliases, each without the optional word. */
export function shortPathsOf({ paths = [] }: CommandType): (readonly string[])[] {
  return paths.map(withoutOptionalWord);
}

/** The command that a command line starts with. */
export function findCommand(commands: Commands, args: readonly string[]): CommandType | undefined {
  return commands.find((command) => pathIn(args, command));
}

/** The commands whose name starts with these words. */
export function commandsUnder(commands: Commands, words: readonly string[]): Commands {
  const start = withoutOptionalWord(words);
  return commands.filter((command) => command.usage && shortPathsOf(command).some((path) => startsWith(path, start)));
}

/** A command line that starts with `command`, with the command's name in place of however it was typed. */
export function withFullName(command: CommandType, args: readonly string[]): string[] {
  return [...(command.paths?.[0] ?? []), ...withoutOptionalWord(args).slice(pathIn(args, command)?.length)];
}

/** `session list`, as help and hints name a command. */
export function shortNameOf(command: CommandType): string {
  return shortPathsOf(command)[0]?.join(' ') ?? '';
}

/** `agent session list`, as JSON names a command, and never an alias. */
export function nameOf({ paths }: CommandType): string {
  return paths?.[0]?.join(' ') ?? '';
}

function pathIn(args: readonly string[], command: CommandType): readonly string[] | undefined {
  return shortPathsOf(command).find((path) => startsWith(withoutOptionalWord(args), path));
}

function startsWith(words: readonly string[], start: readonly string[]): boolean {
  return start.every((word, index) => words[index] === word);
}
