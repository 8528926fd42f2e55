import { wrappedAt } from './shell-wrappers.ts';

/** One simple command of a shell script. Its words have lost their quotes; expansions stay as they were written. */
export interface ShellCommand {
  /** The program and its arguments. Empty where there are only assignments or redirections, as after `(…)`. */
  readonly words: readonly string[];
  /** Each of `words` as the script spells it. */
  readonly spellings: readonly string[];
  /** The `NAME=value` words before the program. */
  readonly assignments: readonly string[];
  /** The programs that run it, such as `sudo` and `env`, outermost first. */
  readonly wrappers: readonly string[];
  readonly redirections: readonly Redirection[];
  /** The text of its here-document or here-string. */
  readonly heredoc?: string;
  /** The command whose output it reads through a pipe. */
  readonly pipedFrom?: ShellCommand;
  readonly subshell?: Subshell;
}

export interface Redirection {
  readonly mode: 'read' | 'write' | 'append';
  readonly descriptor: number;
  readonly path: string;
}

/** Shared by the commands in one `(…)` or substitution, outside which a `cd` among them has no effect. */
export interface Subshell {
  readonly parent?: Subshell;
  /** For a substitution, the command that receives its output. */
  readonly receiver?: ShellCommand;
}

/** A part of the script that is in quotes. A backslash protects a character as single quotes do. */
export interface QuotedRange {
  readonly start: number;
  readonly end: number;
  readonly quotes: 'single' | 'double';
}

export interface ShellScript {
  /** A substitution's commands come before the command that receives their output. */
  readonly commands: readonly ShellCommand[];
  readonly quoted: readonly QuotedRange[];
}

/** A command that is still being read. */
interface Draft extends ShellCommand {
  readonly words: string[];
  readonly spellings: string[];
  readonly assignments: string[];
  readonly wrappers: string[];
  readonly redirections: Redirection[];
  heredoc?: string;
}

interface PendingHeredoc {
  readonly command: Draft;
  readonly terminator: string;
  readonly stripsTabs: boolean;
  readonly expands: boolean;
}

/** Deeper subshells are read as part of the one around them, so that no script can overflow the stack. */
const MAX_DEPTH = 32;

const BLANK = /[^\S\n]+|\\\r?\n|#[^\n]*/y;
const SEPARATOR = /\|[|&]?|&&|&(?!>)|[\n;()`]/y;
const REDIRECTION = /(\d|&)?(<<[<-]?|<[>&]|>[>&|]|[<>](?!\())/y;
const SUBSTITUTION = /[$<>]\(|`/y;
/** Matched whole, so that its `<<` and `>` are not taken for redirections. */
const ARITHMETIC = /\$?\(\((?:[^()`\n]|(?<!\$)\([^()`\n]{0,200}\)){0,200}\)\)/y;
const UNQUOTED = /[^\s'"\\`$|;&()<>]+|[$'"]/y;
const DOUBLE_QUOTED = /[^"\\`$]+|[^]/y;
const KEYWORD = /^(?:if|then|elif|else|while|until|do|!|\{)$/;
const ASSIGNMENT = /^\w+\+?=/;
const C_ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', "'": "'", '"': '"', '\\': '\\' };

/**
 * Reads a POSIX or bash script in linear time. It accepts any text: what is left open ends with the script, and a
 * quote that nothing could close is an ordinary character. The commands of `if`, `for` and the like are listed flat.
 */
export function parseScript(script: string): ShellScript {
  const parser = new Parser(script, [], 0);
  parser.readCommands();
  return parser;
}

class Parser implements ShellScript {
  readonly commands: ShellCommand[];
  readonly quoted: QuotedRange[] = [];
  readonly #text: string;
  readonly #lastDoubleQuote: number;
  readonly #heredocs: PendingHeredoc[] = [];
  #depth: number;
  #at = 0;

  constructor(text: string, commands: ShellCommand[], depth: number) {
    this.commands = commands;
    this.#text = text;
    this.#lastDoubleQuote = text.lastIndexOf('"');
    this.#depth = depth;
  }

  /** Reads up to and including `closer`, or to the end of the script. */
  readCommands(closer?: string, subshell?: Subshell, pipedFrom?: ShellCommand): void {
    this.#depth++;
    let command = newCommand(subshell, pipedFrom);
    while (this.#at < this.#text.length) {
      if (this.#take(BLANK) || this.#readRedirection(command, closer) || this.#readArgument(command, closer)) continue;
      const separator = this.#take(SEPARATOR)?.[0] ?? this.#text[this.#at++];
      if (separator === closer) break;
      // A pipe carries over a line break and into a subshell.
      let source = this.#finish(command) ? undefined : command.pipedFrom;
      if (separator === '\n') this.#readHeredocs();
      else if (separator === '|' || separator === '|&') source = this.commands.at(-1);
      else if (separator === '(' && this.#depth < MAX_DEPTH) {
        this.readCommands(')', { parent: subshell }, source);
        source = undefined;
      }
      command = newCommand(subshell, source);
    }
    this.#finish(command);
    this.#depth--;
  }

  /** Lists the command, unless it is empty. */
  #finish(command: Draft): boolean {
    if (command.words.length + command.redirections.length === 0) return false;
    unwrap(command);
    this.commands.push(command);
    return true;
  }

  #readArgument(command: Draft, closer: string | undefined): boolean {
    const start = this.#at;
    const word = this.#readWord(command, closer);
    const spelling = this.#text.slice(start, this.#at);
    if (spelling === '') return false;
    if (command.words.length > 0 || !KEYWORD.test(spelling)) {
      command.words.push(word);
      command.spellings.push(spelling);
    }
    return true;
  }

  #readRedirection(command: Draft, closer: string | undefined): boolean {
    const [, number = '', operator] = this.#take(REDIRECTION) ?? [];
    if (operator === undefined) return false;
    this.#take(BLANK);
    const start = this.#at;
    const word = this.#readWord(command, closer);
    if (operator === '<<<') command.heredoc = `${word}\n`;
    else if (operator.startsWith('<<')) {
      const expands = this.#text.slice(start, this.#at) === word;
      this.#heredocs.push({ command, terminator: word, stripsTabs: operator === '<<-', expands });
    } else if (word !== '' && !(operator.endsWith('&') && /^(?:\d+|-)$/.test(word))) {
      const mode = operator.startsWith('<') ? 'read' : operator === '>>' ? 'append' : 'write';
      const descriptor = /\d/.test(number) ? Number(number) : mode === 'read' ? 0 : 1;
      command.redirections.push({ mode, descriptor, path: word });
    }
    return true;
  }

  #readWord(command: Draft, closer: string | undefined): string {
    for (let word = ''; ;) {
      if (this.#text[this.#at] === closer) return word;
      const part = this.#readQuoted(command) ?? this.#readExpansion(command) ?? this.#take(UNQUOTED)?.[0];
      if (part === undefined) return word;
      word += part;
    }
  }

  #readQuoted(command: Draft): string | undefined {
    const [text, start] = [this.#text, this.#at];
    if (text[start] === '\\') return this.#readEscape();
    if (text.startsWith("$'", start)) return this.#readCString();
    if (text[start] === '"' && start < this.#lastDoubleQuote) {
      this.#at++;
      return this.#readExpanding(command, '"');
    }
    const end = text[start] === "'" ? text.indexOf("'", start + 1) : -1;
    if (end < 0) return undefined;
    this.#markQuoted(end + 1, 'single');
    return text.slice(start + 1, end);
  }

  #readEscape(): string {
    const escaped = this.#text.charAt(this.#at + 1);
    this.#markQuoted(this.#at + 2, 'single');
    return escaped === '\n' ? '' : escaped;
  }

  /** bash's `$'…'`. */
  #readCString(): string {
    const start = this.#at + 2;
    let end = start;
    while (end < this.#text.length && this.#text[end] !== "'") end += this.#text[end] === '\\' ? 2 : 1;
    this.#markQuoted(end + 1, 'single');
    return this.#text.slice(start, end).replaceAll(/\\(.)/g, (escape, letter: string) => C_ESCAPES[letter] ?? escape);
  }

  /** Text in which only `$`, a backquote and a backslash are special: in double quotes, or in a here-document. */
  #readExpanding(command: Draft, closer?: string): string {
    let value = '';
    while (this.#at < this.#text.length && this.#text[this.#at] !== closer) {
      const pair = this.#text.slice(this.#at, this.#at + 2);
      if (/^\\[$`"\\\n]/.test(pair)) value += this.#readEscape();
      else value += (/^[$`]/.test(pair) && this.#readExpansion(command)) || this.#readDoubleQuotedRun();
    }
    this.#at++;
    return value;
  }

  #readDoubleQuotedRun(): string {
    const start = this.#at;
    const run = this.#take(DOUBLE_QUOTED)?.[0] ?? '';
    this.quoted.push({ start, end: this.#at, quotes: 'double' });
    return run;
  }

  /** Lists the commands of a substitution, and gives its text as it was written. */
  #readExpansion(receiver: Draft): string | undefined {
    const start = this.#at;
    if (!this.#take(ARITHMETIC)) {
      const opener = this.#depth < MAX_DEPTH ? this.#take(SUBSTITUTION)?.[0] : undefined;
      if (opener === undefined) return undefined;
      this.readCommands(opener === '`' ? '`' : ')', { parent: receiver.subshell, receiver });
    }
    return this.#text.slice(start, this.#at);
  }

  /** The bodies of a line's here-documents follow that line, in order. */
  #readHeredocs(): void {
    for (const { command, terminator, stripsTabs, expands } of this.#heredocs.splice(0)) {
      const body = this.#readLinesUntil(terminator);
      command.heredoc = stripsTabs ? body.replaceAll(/^\t+/gm, '') : body;
      if (expands) new Parser(body, this.commands, this.#depth).#readExpanding(command);
    }
  }

  #readLinesUntil(terminator: string): string {
    const start = this.#at;
    while (this.#at < this.#text.length) {
      const lineStart = this.#at;
      this.#at = this.#text.indexOf('\n', lineStart) + 1 || this.#text.length;
      if (this.#text.slice(lineStart, this.#at).trim() === terminator) return this.#text.slice(start, lineStart);
    }
    return this.#text.slice(start);
  }

  /** Moves on to `end`, and notes how the text up to there is quoted. */
  #markQuoted(end: number, quotes: QuotedRange['quotes']): void {
    this.quoted.push({ start: this.#at, end, quotes });
    this.#at = end;
  }

  /** Moves past a sticky pattern, if it matches here. */
  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#text);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }
}

function newCommand(subshell: Subshell | undefined, pipedFrom: ShellCommand | undefined): Draft {
  return { words: [], spellings: [], assignments: [], wrappers: [], redirections: [], subshell, pipedFrom };
}

/** Moves the assignments and wrappers out of `words`. A wrapper with nothing to run, such as a bare `env`, stays. */
function unwrap({ words, spellings, assignments, wrappers }: Draft): void {
  let first = 0;
  for (let word = words[0]; word !== undefined; word = words[first]) {
    const isAssignment = ASSIGNMENT.test(word);
    const next = isAssignment ? first + 1 : wrappedAt(words, first);
    if (next === undefined) break;
    (isAssignment ? assignments : wrappers).push(word);
    first = next;
  }
  words.splice(0, first);
  spellings.splice(0, first);
}
