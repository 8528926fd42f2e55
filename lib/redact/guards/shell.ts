import type { Guard } from '../../model/event.ts';
import { parseScript, type ShellCommand } from '../../text/shell-parser.ts';
import { wordSet, lazy } from '../matching.ts';
import { namesPrinter, showsSecret } from '../rules/printers.ts';
import { sweep } from '../sweep.ts';
import type { GuardFor } from './paths.ts';

/** Programs that show or change what is in the files that they are given. */
const readers = lazy(() =>
  wordSet(
    `cat bat batcat less more head tail nl tac sed awk gawk grep egrep fgrep rg ag ack cut sort uniq tr paste column
    strings xxd od hexdump base64 jq yq diff tee type get-content gc set-content add-content select-string sops perl`,
  ),
);

/** Readers whose first argument is a pattern or a program, which may look like a file's name. */
const SCRIPTED = /^(?:[ef]?grep|rg|ag|ack|sed|g?awk|[jy]q)$/;

/** A backslash that separates the parts of a Windows path, and that a POSIX shell would drop. */
const PATH_BACKSLASH = /(?<!<<-? ?)\\(?=[\p{L}\p{N}_.*])/gu;

/** False for most commands, which then need no parsing unless the repository guards files of its own. */
export function mayNameSecret(command: string): boolean {
  const { names, topics } = sweep(command);
  return names.length > 0 || topics.includes('credential-file') || namesPrinter(command);
}

/** The guard for a shell command that reads or writes a guarded file, or prints a secret. */
export function guardOfCommand(command: string, guardFor: GuardFor, depth = 0): Guard | undefined {
  const guards = new Set<Guard | undefined>();
  const { commands } = parseScript(command.replaceAll(PATH_BACKSLASH, '/'));
  for (const simple of commands) {
    const { words } = simple;
    for (const path of filesOf(simple)) guards.add(guardFor(path));
    // As in bash -c '…' and ssh host '…'.
    const runsScript = depth < 2 && words.some((word) => /^(?:-\w?c|ssh)$/.test(word));
    if (runsScript) guards.add(guardOfCommand(words.at(-1) ?? '', guardFor, depth + 1));
  }
  if (guards.has('never-record')) return 'never-record';
  return guards.has('credential-file') || showsSecret(commands) ? 'credential-file' : undefined;
}

function filesOf({ words, redirections }: ShellCommand): string[] {
  const redirected = redirections.map(({ path }) => path);
  // A reader may also stand behind another program, as in docker exec web cat .env.
  const at =
    words.includes('exec') || words.includes('-exec') || words[0] === 'ssh'
      ? words.findIndex((word) => readers().has(word))
      : 0;
  const program = (words[at] ?? '').replace(/^.*\//, '').toLowerCase();
  const rest = words
    .slice(at + 1)
    .filter((word, i, all) => !word.startsWith('-') && !/^(?:--exclude.*|-[ABCm])$/.test(all[i - 1] ?? ''));
  if (program === 'git')
    return /^(?:show|diff|blame|log|grep|cat-file)$/.test(rest[0] ?? '')
      ? [...redirected, ...rest.map((word) => word.replace(/^[^:]*:/, ''))]
      : redirected;
  return readers().has(program) ? [...redirected, ...rest.slice(SCRIPTED.test(program) ? 1 : 0)] : redirected;
}
