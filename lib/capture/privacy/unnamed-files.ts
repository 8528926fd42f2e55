import type { ScriptUses } from '../../redact/guards/file-uses.ts';
import { isQuiet, isSearch, programOf, runBy, searchesFolders } from '../../redact/guards/programs.ts';
import type { ShellCommand } from '../../text/shell-parser.ts';
import { gitArguments } from '../../text/shell.ts';

/** Files whose lines a command may print with nothing to tell which file each is from. */
export interface UnnamedFiles {
  /** A folder, or a path with wildcards, in which `**` stands for any folders. */
  readonly glob: string;
  /** Whether the command reads files that git ignores. */
  readonly withIgnored: boolean;
}

/** What the programs that a command is piped into may do to its output. */
interface LaterPrograms {
  /** A search's lines may lose the name at the start of each. */
  readonly cutLines: boolean;
  /** A diff's lines may lose the header above them. */
  readonly dropLines: boolean;
}

const UNPIPED: LaterPrograms = { cutLines: false, dropLines: false };
const HIDES_NAMES = /^(?:-[a-zA-Z]*h[a-zA-Z]*|--no-filename)$/;
const CUTS_LINES = /^(?:cut|g?awk|g?sed|perl|tr|rev)$/;
const KEEPS_START = /^(?:head|cat|nl|less|more|tee)$/;
const LISTS_CHANGES = /^--(?:stat|numstat|shortstat|name-only|name-status|no-patch)\b/;

export function unnamedIn({ uses, commands }: ScriptUses): UnnamedFiles[] {
  const pipesInto = programsAfter(commands);
  const finders = commands.filter(({ words }) => /^(?:find|fd)$/.test(programOf(words)));
  const sought = new Set(finders.map(({ words }) => words[words.indexOf('-name') + 1 || words.length]));
  return uses.flatMap(({ path, access, command }, index) => {
    if (access !== 'shown') return [];
    const later = pipesInto.get(command) ?? UNPIPED;
    const git = gitArguments(command);
    if (git.length > 0) {
      // The first use of git's is the folder that it runs in, and the others are its operands.
      const isBeyondPaths = uses[index - 1]?.command !== command && hasPlainPaths(git);
      return !isBeyondPaths && gitHidesNames(git, later) ? { glob: path, withIgnored: false } : [];
    }

    const name = path.slice(path.lastIndexOf('/') + 1);
    const glob = sought.has(name) ? `${path.slice(0, -name.length)}**/${name}` : path;
    if (isSearch(runBy(command.words)))
      return searchHidesNames(command, later) ? { glob, withIgnored: searchesFolders(command) } : [];
    const mayBeMany = finders.length > 0 || command.wrappers.includes('xargs') || /[*?]/.test(path);
    return mayBeMany ? { glob, withIgnored: true } : [];
  });
}

function programsAfter(commands: readonly ShellCommand[]): Map<ShellCommand, LaterPrograms> {
  const after = new Map<ShellCommand, LaterPrograms>();
  for (const command of commands.toReversed()) {
    if (!command.pipedFrom) continue;
    const [program, { cutLines, dropLines }] = [programOf(command.words), after.get(command) ?? UNPIPED];
    after.set(command.pipedFrom, {
      cutLines: cutLines || CUTS_LINES.test(program),
      dropLines: dropLines || !KEEPS_START.test(program),
    });
  }
  return after;
}

function searchHidesNames(command: ShellCommand, later: LaterPrograms): boolean {
  const words = runBy(command.words);
  const isRipgrep = programOf(words) === 'rg';
  if (!isRipgrep && !searchesFolders(command)) return false;
  if (isQuiet(words) && !words.includes('-exec')) return false;
  // Given one file at a time, as by `find -exec`, a search does not name it.
  const isOneByOne = words.includes(';') && !words.some((word) => /^-[a-zA-Z]*H/.test(word));
  const isTold = words.some((word) => HIDES_NAMES.test(word) || (isRipgrep && /^-[a-zA-Z]*I/.test(word)));
  return isTold || isOneByOne || later.cutLines;
}

function hasPlainPaths(args: readonly string[]): boolean {
  const paths = args.slice(args.indexOf('--') + 1 || args.length);
  return paths.length > 0 && !paths.some((path) => /[*?:$`]/.test(path));
}

function gitHidesNames([subcommand, ...args]: readonly string[], later: LaterPrograms): boolean {
  if (subcommand === 'grep') return args.some((arg) => HIDES_NAMES.test(arg)) || later.cutLines;
  const isOneFile = /^(?:blame|annotate|cat-file)$/.test(subcommand ?? '') || args.some((arg) => /^[^-].*:./.test(arg));
  const isListing = args.some((arg) => LISTS_CHANGES.test(arg)) && !args.some((arg) => /^(?:-p|--patch)$/.test(arg));
  return !isOneFile && !isListing && later.dropLines;
}
