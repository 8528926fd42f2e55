import { diffChars } from 'diff';
import { usageError, type LibraError } from '../../model/errors.ts';
import type { Commands } from '../command.ts';
import { commandsUnder, nameOf, type CommandType } from '../lookup.ts';
import { synopsisOf } from './page.ts';
import { GLOBAL_FLAGS, signatureOf } from './signature.ts';

export function unknownCommand(commands: Commands, words: readonly string[]): LibraError {
  const wrong = words.findIndex((_, index) => commandsUnder(commands, words.slice(0, index + 1)).length === 0);
  const [known, word = ''] = [words.slice(0, wrong), words[wrong]];
  const rest = words.slice(wrong + 1);
  const meant = meantCommand(commandsUnder(commands, known), word, rest) ?? meantCommand(commands, word, rest);
  const hint = meant
    ? `Did you mean \`libra ${meant}\`?`
    : `Run \`${['libra', ...known, '--help'].join(' ')}\` to see the commands.`;
  return usageError(`"${['libra', ...known, word].join(' ')}" is not a command`, hint);
}

/** The command that has `word` in its name, or nearly; the whole name if what follows completes it. */
function meantCommand(commands: Commands, word: string, rest: readonly string[]): string | undefined {
  const paths = commands.flatMap((command) => command.paths ?? []);
  const meant = nearest(word, paths.flat());
  if (meant === undefined) return undefined;
  const having = paths.filter((path) => path.includes(meant));
  const whole = having.find((path) => path.slice(path.indexOf(meant) + 1).every((next, i) => next === rest[i]));
  return (whole ?? having[0]?.slice(0, having[0].indexOf(meant) + 1))?.join(' ');
}

/** clipanion's complaint about a command line, in terms of the command's help. */
export function misuse(command: CommandType, complaint: string): LibraError {
  const name = `libra ${nameOf(command)}`;
  const { flags, operand } = signatureOf(command);
  const [reason = ''] = complaint.split('\n');
  const [, quoted = ''] = /\("(.*)"\)/.exec(reason) ?? [];
  const seeHelp = `Run \`${name} --help\` for its flags and examples.`;
  const usage = `Usage: ${synopsisOf(command)}`;

  if (/option name/.test(reason)) {
    const meant = nearest(
      quoted.replace(/=.*/, ''),
      [...flags, ...GLOBAL_FLAGS].flatMap(({ names }) => names),
    );
    return usageError(`\`${name}\` has no flag "${quoted}"`, meant ? `Did you mean ${meant}?` : seeHelp);
  }
  if (reason.startsWith('Extraneous')) return usageError(`\`${name}\` does not expect "${quoted}"`, usage);
  if (reason.startsWith('Not enough positional') && operand)
    return usageError(`\`${name}\` needs ${operand.name}`, usage);
  const [, bare] = /^Not enough arguments to option (\S+)\./.exec(reason) ?? [];
  return usageError(bare ? `${bare} needs a value` : `\`${name}\` cannot read these arguments`, seeHelp);
}

/** The word that a slip of the fingers would turn into `typed`: at most two letters added or missing. */
function nearest(typed: string, words: readonly string[]): string | undefined {
  const slips = (word: string): number =>
    diffChars(typed, word, { maxEditLength: 2 })
      ?.filter(({ added, removed }) => added || removed)
      .reduce((sum, { count }) => sum + count, 0) ?? Infinity;
  const allowed = typed.replace(/^-+/, '').length > 3 ? 2 : typed.length > 2 ? 1 : 0;
  return words.filter((word) => slips(word) <= allowed).toSorted((a, b) => slips(a) - slips(b))[0];
}
