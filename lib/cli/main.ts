import type { Readable } from 'node:stream';
import { Cli, type Command } from 'clipanion';
import { version } from '../../package.json';
import { EXIT, usageError } from '../model/errors.ts';
import type { Invocation } from '../support/environment.ts';
import type { GlobalFlags } from '../support/global-flags.ts';
import { asLibraError } from './as-libra-error.ts';
import type { LibraContext } from './command.ts';
import { commands } from './commands/index.ts';
import { directoryOf } from './directory.ts';
import { signatureOf } from './help/signature.ts';
import { commandsUnder, findCommand, nameOf, withFullName, type CommandType } from './lookup.ts';
import { Output, type Stream } from './output.ts';
import { screenOf } from './text/screen.ts';

export interface Terminal extends Invocation {
  readonly stdin: Readable;
  readonly stdout: Stream;
  readonly stderr: Stream;
}

const HELP_FLAGS = ['--help', '-h'];

/** Runs one command line and gives its exit code. */
export async function runCli(flags: GlobalFlags, terminal: Terminal): Promise<number> {
  const output = new Output(terminal, terminal.env, flags);
  try {
    const cwd = directoryOf(flags, terminal.cwd);
    return await dispatch(flags.args, { ...terminal, cwd, colorDepth: 1, output, commands });
  } catch (thrown) {
    const error = asLibraError(thrown);
    output.error(error);
    return error.exitCode;
  }
}

async function dispatch(argv: readonly string[], context: LibraContext): Promise<number> {
  if (argv.length === 1 && ['--version', '-v', 'version'].includes(argv[0] ?? '')) {
    await context.output.result('version', { version }, () => `libra ${version}`);
    return EXIT.ok;
  }
  const args = argv[0] === 'help' ? [...argv.slice(1), '--help'] : [...argv];
  const chosen = findCommand(commands, args);
  if (!chosen) return showGroup(args, context);

  if (options(args).some((arg) => HELP_FLAGS.includes(arg))) return showHelp(chosen, context);
  const command = await parse(chosen, withDetachedNumbers(withFullName(chosen, args)), context);
  return command.validateAndExecute();
}

/** The arguments before `--`. */
function options(args: readonly string[]): readonly string[] {
  return args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
}

/** git takes `-L40,60` for `-L 40,60`; clipanion does not. */
function withDetachedNumbers(args: readonly string[]): string[] {
  const end = options(args).length;
  return args.flatMap((arg, index) => (index < end && /^-[a-z]\d/i.test(arg) ? [arg.slice(0, 2), arg.slice(2)] : arg));
}

async function parse(chosen: CommandType, args: string[], context: LibraContext): Promise<Command<LibraContext>> {
  // clipanion gets only the chosen command, because compiling its parser for all of them slows every start.
  const cli = Cli.from<LibraContext>([chosen], { binaryName: 'libra', enableColors: false });
  refuseRepeats(chosen, options(args));
  try {
    return cli.process(args, context);
  } catch (error) {
    if (!(error instanceof Error && 'clipanion' in error)) throw error;
    throw (await import('./help/mistakes.ts')).misuse(chosen, args);
  }
}

/** clipanion would keep the last value and drop the others without a word. */
function refuseRepeats(chosen: CommandType, args: readonly string[]): void {
  for (const { names, value } of signatureOf(chosen).flags) {
    if (value && !value.isList && args.filter((arg) => names.includes(arg.replace(/=.*/s, ''))).length > 1)
      throw usageError(`${names.at(-1)} is given more than once`, 'This command takes one value for it.');
  }
}

async function showHelp(chosen: CommandType, { output }: LibraContext): Promise<number> {
  const { renderHelp } = await import('./help/page.ts');
  await output.result('help', { help: renderHelp(chosen, screenOf({}, {})) }, (_, screen) =>
    renderHelp(chosen, screen),
  );
  return EXIT.ok;
}

/** Lists the commands that start with what was typed, such as `libra session`. */
async function showGroup(args: readonly string[], { output }: LibraContext): Promise<number> {
  const words = args.filter((arg) => !HELP_FLAGS.includes(arg));
  const group = commandsUnder(commands, words);
  if (group.length === 0) throw (await import('./help/mistakes.ts')).unknownCommand(commands, words);
  const { renderOverview } = await import('./help/overview.ts');
  const listed = group.map((command) => ({ name: nameOf(command), description: command.usage?.description }));
  await output.result('help', { commands: listed }, (_, screen) => renderOverview(group, screen));
  return EXIT.ok;
}
