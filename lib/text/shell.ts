import { parseScript, type ShellCommand } from './shell-parser.ts';

export type { ShellCommand };

/** Text that a command spells out and puts in a file. */
export interface LiteralWrite {
  readonly path: string;
  readonly text: string;
  readonly appends: boolean;
}

/** The commands of a script that run a program. */
export function commandsOf(script: string): ShellCommand[] {
  return parseScript(script).commands.filter(({ words }) => words.length > 0);
}

/** The files, but not the devices, that a command's standard output is sent to. */
export function outputsOf({ redirections }: ShellCommand): Omit<LiteralWrite, 'text'>[] {
  return redirections
    .filter(({ descriptor, path }) => descriptor === 1 && !path.startsWith('/dev/'))
    .map(({ path, mode }) => ({ path, appends: mode === 'append' }));
}

/** What `cat` and `tee` write from a here-document, and `echo` and `printf` from their arguments. */
export function literalWrites(command: ShellCommand): LiteralWrite[] {
  const [program, ...args] = command.words;
  const { heredoc } = command;
  const outputs = outputsOf(command);
  const operands = args.filter((arg) => !/^-\w+$/.test(arg));
  if (program === 'echo' || program === 'printf') {
    const text = operands.join(program === 'echo' ? ' ' : '\n').replaceAll('\\n', '\n');
    return outputs.map((output) => ({ ...output, text: text.replaceAll('\\t', '\t') }));
  }
  if (heredoc === undefined || (program !== 'cat' && program !== 'tee')) return [];
  const copies = program === 'tee' ? operands.map((path) => ({ path, appends: args.includes('-a') })) : [];
  return [...outputs, ...copies].map((output) => ({ ...output, text: heredoc }));
}

/** The subcommand of a `git` command and what follows it; empty for any other program. */
export function gitArguments({ words: [program, ...args] }: ShellCommand): string[] {
  const index = args.findIndex(
    (arg, i) => !arg.startsWith('-') && !/^(?:-[cC]|--git-dir|--work-tree)$/.test(args[i - 1] ?? ''),
  );
  return /(?:^|\/)git$/.test(program ?? '') && index >= 0 ? args.slice(index) : [];
}

/** The paths that a command gives to `rm` or `git rm`. */
export function removedBy(command: ShellCommand): string[] {
  const [program, ...args] = command.words[0] === 'rm' ? command.words : gitArguments(command);
  return program === 'rm' ? args.filter((arg) => !arg.startsWith('-')) : [];
}
