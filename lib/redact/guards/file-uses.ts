import { posix } from 'node:path';
import { normalise } from '../../text/paths.ts';
import { parseScript, type Redirection, type ShellCommand, type Subshell } from '../../text/shell-parser.ts';
import { gitArguments } from '../../text/shell.ts';
import { remembered } from '../matching.ts';
import { innerScript, isPrinting, isQuiet, operandsOf, programOf, runBy } from './programs.ts';

/** A file, or a folder of files, whose content a shell command handles. */
export interface FileUse {
  /** Absolute, with `/`. It may hold wildcards. */
  readonly path: string;
  /** A `loaded` file is read, but its content does not reach the script's output. */
  readonly access: 'shown' | 'loaded' | 'written';
  /** The pieces of the script that spell out what is written. */
  readonly bodies: readonly string[];
  readonly command: ShellCommand;
}

/** A command, and where it runs. */
export interface CommandRun {
  readonly command: ShellCommand;
  /** Several, after a `cd` in a loop. */
  readonly folders: readonly string[];
  /** The paths that one of its words may stand for, with each variable's last value so far. */
  readonly resolve: (word: string) => string[];
}

export interface ScriptUses {
  readonly uses: readonly FileUse[];
  /** With those of the scripts that it hands to another shell. */
  readonly commands: readonly ShellCommand[];
  /** Of those that do more than change the folder. */
  readonly runs: readonly CommandRun[];
}

/** What a script's relative paths and its `~` stand for. */
export interface ShellPlace {
  readonly cwd: string;
  readonly home: string;
}

/** The folders that a shell may be in, and those that `cd -` goes back to. */
interface Folders {
  readonly now: readonly string[];
  readonly before: readonly string[];
}

/** A backslash that separates the parts of a Windows path, and that a POSIX shell would drop. */
const PATH_BACKSLASH = /(?<!<<-? ?)\\(?=[\w.*\xc0-\uffff])/g;
/** A variable, a home folder, or choices in braces. */
const EXPANSION = /\$\{?(?:env:)?(\w+)\}?|%(\w+)%|^~(?:[a-z][\w-]*(?=\/)|(?=\/|$))|\{([^{},]*,[^{}]*)\}/gi;
const CHANGES_FOLDER = /^(?:cd|chdir|pushd|sl|set-location|push-location)$/;
const NAMES_FOLDER = /^(?:-C|--(?:prefix|cwd|dir|directory|project|manifest-path|work-tree|git-dir))(?:=(.+))?$/;
const LISTS_FILES = /^(?:find|fd|ls|dir|gci|get-childitem)$/;
const ENDS_GROUP = /^(?:\}|done|fi|esac|)$/;
const MAX_DEPTH = 3;
/** Bounds the work for a loop over many files, and for a script that descends without end. */
const [MAX_VALUES, MAX_PATH] = [64, 4096];

/** A seal asks twice about a script: for its guard, and then for the files to withhold. */
const commandsIn = remembered(
  (script) => parseScript(script.includes('\\') ? script.replaceAll(PATH_BACKSLASH, '/') : script).commands,
);

/** Works out which files a POSIX or PowerShell script reads and writes. */
export function fileUsesOf(script: string, place: ShellPlace): ScriptUses {
  const reader = new ScriptReader(place.home);
  reader.read(script, [place.cwd], 0);
  return reader;
}

/** Where a command does its work: in the folder that a flag sends it to, or else where it runs. */
export function workingFolders({ command, folders, resolve }: CommandRun): readonly string[] {
  // After git's subcommand, the same flags mean other things.
  const words = command.words.slice(0, command.words.length - gitArguments(command).length);
  const named = words.flatMap((word, index) => {
    const match = NAMES_FOLDER.exec(word);
    return match ? (match[1] ?? words[index + 1] ?? []) : [];
  });
  return named.length > 0 ? named.flatMap(resolve) : folders;
}

class ScriptReader implements ScriptUses {
  uses: FileUse[] = [];
  readonly commands: ShellCommand[] = [];
  readonly runs: CommandRun[] = [];
  readonly #variables: Map<string, readonly string[]>;

  constructor(home: string) {
    const values = {
      HOME: [home],
      USERPROFILE: [home],
      APPDATA: [`${home}/AppData/Roaming`],
      LOCALAPPDATA: [`${home}/AppData/Local`],
      XDG_CONFIG_HOME: [`${home}/.config`],
      XDG_DATA_HOME: [`${home}/.local/share`],
      HISTFILE: [`${home}/.history`],
      TMPDIR: ['/tmp'],
    };
    this.#variables = new Map(Object.entries(values));
  }

  read(script: string, start: readonly string[], depth: number): void {
    const commands = commandsIn(script);
    const pipesTo = new Map(commands.map((command) => [command.pipedFrom, command]));
    const folders = new Map<Subshell | undefined, Folders>();
    const folderOf = (subshell?: Subshell): Folders =>
      folders.get(subshell) ?? (subshell ? folderOf(subshell.parent) : { now: start, before: start });
    const shown = new Set<ShellCommand>();
    for (const command of commands.toReversed()) if (isShown(command, pipesTo.get(command), shown)) shown.add(command);

    for (const command of commands) {
      const { now, before } = folderOf(command.subshell);
      const program = programOf(command.words);
      this.commands.push(command);
      this.#assign(command);
      const resolve = (word: string): string[] => now.flatMap((cwd) => this.#resolve(word, cwd)).slice(0, MAX_VALUES);
      const run = { command, folders: now, resolve };
      if (CHANGES_FOLDER.test(program) || /^pop(?:d|-location)$/.test(program)) {
        const target = command.words.slice(1).findLast((word) => !/^-./.test(word)) ?? '~';
        const next = target === '-' || program.startsWith('pop') ? before : [...new Set(resolve(target))];
        folders.set(command.subshell, { now: next.length > 0 ? next : now, before: now });
      } else this.runs.push(run);
      const inner = depth < MAX_DEPTH ? innerScript(command) : undefined;
      if (inner !== undefined) this.read(inner, now, depth + 1);
      this.#addUses(run, shown.has(command));
    }
    // What was loaded into variables comes out again when they are printed.
    if (this.uses.length > 0 && commands.some((command) => shown.has(command) && printsVariables(command)))
      this.uses = this.uses.map((use) => (use.access === 'loaded' ? { ...use, access: 'shown' } : use));
  }

  #addUses({ command, resolve }: CommandRun, isShown: boolean): void {
    const add = (words: readonly string[], access: FileUse['access'], bodies: readonly string[] = []): void => {
      for (const word of words) for (const path of resolve(word)) this.uses.push({ path, access, bodies, command });
    };
    const { redirections, pipedFrom, wrappers } = command;
    const words = runBy(command.words);
    const { read, written, loaded, texts } = operandsOf(words, command.heredoc);
    const access = isShown ? 'shown' : 'loaded';
    for (const { mode, path } of redirections) {
      if (mode === 'read') add([path], access);
      else written.push(path);
    }
    // As in find DIR -exec cat {} + and ls DIR | xargs cat.
    const lister = words === command.words ? pipedFrom : command;
    const takesNames = lister === command || wrappers.includes('xargs') || /^(?:gc|get-content)$/i.test(words[0] ?? '');
    const isListed = lister && takesNames && isPrinting(words) && LISTS_FILES.test(programOf(lister.words));
    add(isListed ? [...read, ...listedBy(lister)] : read, access);
    if (LISTS_FILES.test(programOf(words)) && readsFiles(command.subshell?.receiver)) add(listedBy(command), access);
    add(gitFiles(command), access);
    add(loaded, 'loaded');
    if (written.some((path) => !path.startsWith('/dev/')))
      add(written, 'written', [...texts, ...this.#sourcesOf(command).flatMap(spelledOut)]);
  }

  /**
   * The commands whose output may be what `writer` writes: those of its pipe, and of a group that ends there. The parser
   * does not mark where a group starts, so every command before its end counts, unless it has a file of its own.
   */
  #sourcesOf(writer: ShellCommand): ShellCommand[] {
    const pipe = [writer];
    for (let source = writer.pipedFrom; source && pipe.length < MAX_VALUES; source = source.pipedFrom)
      pipe.push(source);
    const isGroup = pipe.some(({ words, subshell }) => ENDS_GROUP.test(words[0] ?? '') || subshell !== writer.subshell);
    if (!isGroup) return pipe;
    return [...pipe, ...this.commands.slice(-MAX_VALUES).filter(({ redirections }) => !redirections.some(isOutput))];
  }

  #assign({ words, assignments, pipedFrom }: ShellCommand): void {
    const [first, name = '', , ...values] = words;
    if (first === 'for') this.#variables.set(name, values.slice(0, MAX_VALUES));
    if (first === 'read' && pipedFrom && LISTS_FILES.test(programOf(pipedFrom.words)))
      this.#variables.set(words.at(-1) ?? '', listedBy(pipedFrom));
    for (const assignment of first === 'export' ? words.slice(1) : assignments) {
      const at = assignment.indexOf('=');
      if (at > 0) this.#variables.set(assignment.slice(0, at), this.#expand(assignment.slice(at + 1)));
    }
  }

  /** The words that one stands for. A variable that the script has not set stays as it is. */
  #expand(word: string): string[] {
    let [starts, end] = [[''], 0];
    for (const { 0: whole, 1: name, 2: windowsName, 3: choices, index } of word
      .slice(0, MAX_PATH)
      .matchAll(EXPANSION)) {
      const values = choices?.split(',', MAX_VALUES) ?? this.#variables.get(name ?? windowsName ?? 'HOME') ?? [whole];
      const between = word.slice(end, index);
      starts = starts.flatMap((start) => values.map((value) => start + between + value)).slice(0, MAX_VALUES);
      end = index + whole.length;
    }
    return starts.map((start) => (start + word.slice(end)).slice(0, MAX_PATH));
  }

  #resolve(word: string, cwd: string): string[] {
    const paths = this.#expand(word.replace(/^\$(?:PWD\b|\{PWD\}|\(pwd\))/, '.')).flatMap((one) => this.#expand(one));
    return paths
      .slice(0, MAX_VALUES)
      .map((path) => normalise(path, cwd))
      .filter((path) => path.length < MAX_PATH && !path.startsWith('/dev/'));
  }
}

/** Whether what a command prints reaches the script's output. `shown` has the later commands of which that is true. */
function isShown(command: ShellCommand, next: ShellCommand | undefined, shown: ReadonlySet<ShellCommand>): boolean {
  if (command.redirections.some(isOutput) || isQuiet(command.words)) return false;
  if (next) return shown.has(next);
  const receiver = command.subshell?.receiver;
  return !receiver || (shown.has(receiver) && isPrinting(receiver.words));
}

/** As `cat` does in `cat $(find DIR)`, and `echo` does not. */
function readsFiles(receiver: ShellCommand | undefined): boolean {
  return receiver !== undefined && operandsOf(receiver.words, undefined).read.some((word) => /^(?:\$\(|`)/.test(word));
}

/** Whether a redirection sends a command's output to a file. */
function isOutput({ mode, descriptor, path }: Redirection): boolean {
  return mode !== 'read' && descriptor === 1 && !/^\/dev\/(?:std|tty)/.test(path);
}

function printsVariables({ words }: ShellCommand): boolean {
  const program = programOf(words);
  if (/^(?:echo|printf|write-output|write-host)$/.test(program)) return words.some((word) => /\$\{?[A-Z_]/i.test(word));
  return program === 'printenv' || (words.length === 1 && /^(?:env|set|export)$/.test(program));
}

/** The text that a command gives out of its own: a here-document, or the arguments of `echo`. */
function spelledOut({ words, spellings, heredoc }: ShellCommand): string[] {
  if (heredoc !== undefined) return [heredoc.replace(/\n$/, '')];
  // In PowerShell, a string alone is a command.
  if (/^@?["']/.test(spellings[0] ?? '')) return [...spellings];
  const isEcho = /^(?:echo|printf|write-output)$/.test(programOf(words));
  const text = spellings.slice(1).filter((word) => !/^-\w+$/.test(word));
  return isEcho && text.length > 0 ? [text.join(' ')] : [];
}

/** The folders that `find` or `ls` is given, and the names that `find` looks for in them. */
function listedBy({ words }: ShellCommand): string[] {
  const end = programOf(words) === 'find' ? words.findIndex((word) => word.startsWith('-')) : -1;
  const given = words.slice(1, end < 0 ? undefined : end).filter((word) => !word.startsWith('-'));
  const folders = given.length > 0 ? given : ['.'];
  const name = words[words.indexOf('-name') + 1 || words.length];
  return name === undefined ? folders : folders.map((folder) => posix.join(folder, name));
}

/** What `git show` and its kin may print: the files that they name, and the folder that they run in. */
function gitFiles(command: ShellCommand): string[] {
  const [subcommand = '', ...args] = gitArguments(command);
  const isPatch = subcommand === 'log' && args.some((arg) => /^(?:-p|-u|-L.*|--patch)$/.test(arg));
  if (!isPatch && !/^(?:show|diff|blame|annotate|grep|cat-file)$/.test(subcommand)) return [];
  const [, option = '', value = '.'] = command.words;
  const given = /^(?:-C|--git-dir)$/.test(option) ? value : /^--git-dir=(.+)/.exec(option)?.[1];
  const folder = given ?? '.';
  const operands = args.filter((arg) => !arg.startsWith('-')).slice(subcommand === 'grep' ? 1 : 0);
  const paths = operands.map((arg) => arg.replace(/^[^:]*:/, ''));
  return [folder, ...paths.map((path) => (/^[/~$]/.test(path) ? path : `${folder}/${path}`))];
}
