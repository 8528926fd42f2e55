import type { Readable } from 'node:stream';
import { Cli, type Command } from 'clipanion';
import { version } from '../../package.json';
import { EXIT, LibraError, messageOf, usageError } from '../model/errors.ts';
import type { Invocation } from '../support/environment.ts';
import type { GlobalFlags } from '../support/global-flags.ts';
import type { LibraContext } from './command.ts';
import { commands } from './commands/index.ts';
import { commandsUnder, findCommand, renderOverview } from './help.ts';
import { Output, type Stream } from './output.ts';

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
    return await dispatch(flags.args, { ...terminal, colorDepth: 1, output, commands });
  } catch (thrown) {
    const error = asLibraError(thrown);
    output.error(error);
    return error.exitCode;
  }
}

async function dispatch(argv: readonly string[], context: LibraContext): Promise<number> {
  if (argv.length === 1 && ['--version', '-v'].includes(argv[0] ?? '')) {
    await context.output.result('version', { version }, () => `libra ${version}`);
    return EXIT.ok;
  }
  const args = argv[0] === 'help' ? [...argv.slice(1), '--help'] : [...argv];
  const chosen = findCommand(commands, args);
  if (!chosen) return showGroup(args, context);

  // clipanion compiles a parser for all that it is given, which is slow enough to notice.
  const cli = Cli.from<LibraContext>([chosen], { binaryName: 'libra', enableColors: false });
  if (args.slice(0, args.includes('--') ? args.indexOf('--') : undefined).some((arg) => HELP_FLAGS.includes(arg))) {
    const help = cli.usage(chosen, { detailed: true }).trimEnd();
    await context.output.result('help', { help }, () => help);
    return EXIT.ok;
  }
  const command = parse(cli, withDetachedNumbers(args), context, chosen.paths?.[0] ?? []);
  command.context = context;
  return (await command.execute()) ?? EXIT.ok;
}

/** git takes `-L40,60` for `-L 40,60`; clipanion does not. */
function withDetachedNumbers(args: readonly string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args.flatMap((arg, index) => (index < end && /^-[a-z]\d/i.test(arg) ? [arg.slice(0, 2), arg.slice(2)] : arg));
}

function parse(cli: Cli<LibraContext>, args: string[], context: LibraContext, path: string[]): Command<LibraContext> {
  try {
    return cli.process(args, context);
  } catch (error) {
    const [reason = ''] = messageOf(error).split('\n');
    const message = reason.replace(/\.$/, '').replace(/^./, (letter) => letter.toLowerCase());
    throw usageError(message, `Run \`libra ${path.join(' ')} --help\` for its flags and examples.`);
  }
}

/** Lists the commands that start with what was typed, such as `libra agent session`. */
async function showGroup(args: readonly string[], { output }: LibraContext): Promise<number> {
  const words = args.filter((arg) => !HELP_FLAGS.includes(arg));
  const group = commandsUnder(commands, words);
  if (group.length === 0) throw unknownCommand(words);
  const listed = group.map(({ paths, usage }) => ({ name: paths?.[0]?.join(' '), description: usage?.description }));
  await output.result('help', { commands: listed }, (_, screen) => renderOverview(group, screen));
  return EXIT.ok;
}

function unknownCommand(words: readonly string[]): LibraError {
  const wrong = words.findIndex((_, index) => commandsUnder(commands, words.slice(0, index + 1)).length === 0);
  const known = words.slice(0, wrong);
  const [meant] = commands.flatMap(({ paths = [] }) => paths.filter((path) => path.includes(words[wrong] ?? '')));
  const hint = meant
    ? `Did you mean \`libra ${meant.slice(0, meant.indexOf(words[wrong] ?? '') + 1).join(' ')}\`?`
    : `Run \`${['libra', ...known, '--help'].join(' ')}\` to see the commands.`;
  return usageError(`"${['libra', ...known, words[wrong]].join(' ')}" is not a command`, hint);
}

function asLibraError(thrown: unknown): LibraError {
  if (thrown instanceof LibraError) return thrown;
  if (thrown instanceof Error && 'syscall' in thrown) {
    return new LibraError('io', thrown.message, { hint: 'Check the path, its permissions and free disk space.' });
  }
  const where = thrown instanceof Error ? (thrown.stack?.split('\n')[1]?.trim() ?? '') : '';
  return new LibraError('internal', messageOf(thrown), {
    hint: `This is a fault in libra; please report it. ${where}`,
  });
}
