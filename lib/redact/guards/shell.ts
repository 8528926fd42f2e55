import type { Guard } from '../../model/event.ts';
import type { ShellCommand } from '../../text/shell-parser.ts';
import { namesPrinter, showsSecret } from '../rules/printers.ts';
import { sweep } from '../sweep.ts';
import { fileUsesOf, type FileUse, type ShellPlace } from './file-uses.ts';
import { holdsAssignments, type GuardFor } from './paths.ts';
import { innerScript, programOf } from './programs.ts';

/** Programs that print a file's lines as they are. */
const KEEPS_LINES = /^(?:cat|head|tail|[ef]?grep|sort|type|gc|get-content)$/;
const PRINTS_NOTHING = /^(?:cd|pushd|popd|true|test|\[|fi|done|set)$/;

/** False for most commands, which then need no parsing unless the repository guards files of its own. */
export function mayNameSecret(command: string): boolean {
  const { names, topics } = sweep(command);
  return names.length > 0 || topics.includes('credential-file') || namesPrinter(command);
}

/** The guard for a shell command that shows or writes a guarded file, or prints a secret. */
export function guardOfCommand(command: string, place: ShellPlace, guardFor: GuardFor): Guard | undefined {
  const { uses, commands } = fileUsesOf(command, place);
  if (uses.some(({ path }) => guardFor(path) === 'never-record')) return 'never-record';
  if (showsSecret(commands)) return 'credential-file';
  const guarded = uses.filter(({ path, access }) => access !== 'loaded' && guardFor(path));
  if (guarded.length === 0) return undefined;
  const readers = new Set(guarded.map((use) => use.command));
  const hasOtherOutput =
    uses.some(({ path, access }) => access === 'shown' && !guardFor(path)) ||
    commands.some((one) => !readers.has(one) && mayPrint(one));
  const isRecognisable = (use: FileUse): boolean =>
    use.access === 'shown' && holdsAssignments(use.path) && keepsLines(use.command, commands);
  return hasOtherOutput && guarded.every(isRecognisable) ? 'credential-lines' : 'credential-file';
}

function mayPrint(command: ShellCommand): boolean {
  return !command.pipedFrom && !PRINTS_NOTHING.test(programOf(command.words)) && innerScript(command) === undefined;
}

/** Whether whole lines come out at the end of the pipe that starts with `first`. */
function keepsLines(first: ShellCommand, commands: readonly ShellCommand[]): boolean {
  const pipe = new Set([first]);
  const mayCarry = (source: ShellCommand): boolean =>
    pipe.has(source) || source.subshell !== undefined || innerScript(source) !== undefined;
  for (const command of commands) if (command.pipedFrom && mayCarry(command.pipedFrom)) pipe.add(command);
  return [...pipe].every(
    ({ words, subshell }) =>
      KEEPS_LINES.test(programOf(words)) && !subshell?.receiver && !words.some((word) => /^-\w*[oc]/.test(word)),
  );
}
