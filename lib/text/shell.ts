/** One simple command of a shell script, without its quotes. */
export interface ShellCommand {
  readonly words: string[];
  /** The files that its output is sent to. */
  readonly outputs: { readonly path: string; readonly appends: boolean }[];
  heredoc?: string;
}

/** Text that a command spells out and puts in a file. */
export interface LiteralWrite {
  readonly path: string;
  readonly text: string;
  readonly appends: boolean;
}

const TOKEN =
  /#[^\n]*|\d?>&[\d-]|<<<|<<-?|[\d&]?>>?|[\n|;&()<]|\\\n|(?:'[^']*'|"(?:[^"\\]|\\[^])*"|\\.|[^\s'"\\|;&()<>])+/;
const PREFIX = /^(?:sudo|time|command|exec|xargs|env|then|do|else|if|!|\{|\w+=.*)$/s;

export function commandsOf(script: string): ShellCommand[] {
  const tokens = new RegExp(TOKEN, 'g');
  const commands: ShellCommand[] = [];
  const waiting: { command: ShellCommand; terminator: string }[] = [];
  let command: ShellCommand = { words: [], outputs: [] };
  let operator = '';
  for (let match = tokens.exec(script); match; match = tokens.exec(script)) {
    const [token] = match;
    if (/^(?:#|\\\n|\d?>&)/.test(token)) continue;
    if (/^[\n|;&()]$/.test(token)) {
      commands.push(command);
      command = { words: [], outputs: [] };
      for (const { command: reader, terminator } of token === '\n' ? waiting.splice(0) : []) {
        [reader.heredoc, tokens.lastIndex] = readHeredoc(script, tokens.lastIndex, terminator);
      }
    } else if (/^[\d&]?[<>]/.test(token)) {
      operator = token;
    } else {
      const word = unquote(token);
      if (/^<<-?$/.test(operator)) waiting.push({ command, terminator: word });
      else if (/^[1&]?>/.test(operator) && !word.startsWith('/dev/'))
        command.outputs.push({ path: word, appends: operator.endsWith('>>') });
      else if (operator === '' && (command.words.length > 0 || !PREFIX.test(word))) command.words.push(word);
      operator = '';
    }
  }
  return [...commands, command].filter(({ words }) => words.length > 0);
}

/** What `cat` and `tee` write from a here-document, and `echo` and `printf` from their arguments. */
export function literalWrites({ words: [program, ...args], outputs, heredoc }: ShellCommand): LiteralWrite[] {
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
  const index = args.findIndex((arg, i) => !arg.startsWith('-') && !/^-[cC]$/.test(args[i - 1] ?? ''));
  return /(?:^|\/)git$/.test(program ?? '') && index >= 0 ? args.slice(index) : [];
}

function readHeredoc(script: string, start: number, terminator: string): [body: string, end: number] {
  for (let from = start; from < script.length;) {
    const end = script.indexOf('\n', from) + 1 || script.length;
    if (script.slice(from, end).trim() === terminator) return [script.slice(start, from), end];
    from = end;
  }
  return [script.slice(start), script.length];
}

function unquote(word: string): string {
  return word.replaceAll(
    /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\(.)/g,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? escaped ?? (double ?? '').replaceAll(/\\([$`"\\])/g, '$1'),
  );
}
