import { diffChars } from 'diff';
import { usageError, type LibraError } from '../../model/errors.ts';
import type { Commands } from '../command.ts';
import { commandsUnder, OPTIONAL_WORD, shortNameOf, shortPathsOf, type CommandType } from '../lookup.ts';
import { synopsisOf } from './page.ts';
import { GLOBAL_FLAGS, signatureOf } from './signature.ts';

/** What other tools call a command or a flag, and libra's word for it. */
const SYNONYMS = new Map([
  ['init', 'enable'],
  ['install', 'enable'],
  ['setup', 'enable'],
  ['uninstall', 'disable'],
  ['log', 'session'],
  ['history', 'session'],
  ['ls', 'list'],
  ['grep', 'search'],
  ['fetch', 'pull'],
  ['undo', 'revert'],
  ['delete', 'forget'],
  ['rm', 'forget'],
  ['--fix', '--repair'],
  ['-n', '--limit'],
]);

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
  const paths = commands.flatMap(shortPathsOf);
  const meant = nearest(word, [...paths.flat(), OPTIONAL_WORD]);
  if (meant === OPTIONAL_WORD) return meantCommand(commands, rest[0] ?? '', rest.slice(1));
  if (meant === undefined) return undefined;
  const having = paths.filter((path) => path.includes(meant));
  const whole = having.find((path) => path.slice(path.indexOf(meant) + 1).every((next, i) => next === rest[i]));
  return (whole ?? having[0]?.slice(0, having[0].indexOf(meant) + 1))?.join(' ');
}

/** Says why clipanion refused a command line. Its own error is only a sentence, so the cause is found from the signature. */
export function misuse(command: CommandType, args: readonly string[]): LibraError {
  const name = `libra ${shortNameOf(command)}`;
  const { flags, operand } = signatureOf(command);
  const seeHelp = `Run \`${name} --help\` for its flags and examples.`;
  const usage = `Usage: ${synopsisOf(command)}`;

  const rest = args.slice(command.paths?.[0]?.length);
  const operands: string[] = [];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === '--') operands.push(...rest.splice(0));
    else if (!isFlag(arg)) operands.push(arg);
    else {
      const typed = arg.replace(/=.*/s, '');
      const flag = flags.find(({ names }) => names.includes(typed));
      if (!flag) {
        const known = [...flags, ...GLOBAL_FLAGS].flatMap(({ names }) => names);
        const meant = nearest(typed, known);
        return usageError(`\`${name}\` has no flag "${arg}"`, meant ? `Did you mean ${meant}?` : seeHelp);
      }
      if (!flag.value && typed !== arg) return usageError(`${typed} takes no value`, seeHelp);
      if (flag.value && typed === arg && isFlag(rest.shift() ?? '--'))
        return usageError(`${arg} needs a value`, seeHelp);
    }
  }
  if (operand?.isRequired && operands.length === 0) return usageError(`\`${name}\` needs ${operand.name}`, usage);
  const extra = operands[operand ? 1 : 0];
  if (extra !== undefined) return usageError(`\`${name}\` does not expect "${extra}"`, operand ? usage : seeHelp);
  return usageError(`\`${name}\` cannot read these arguments`, seeHelp);
}

function isFlag(arg: string): boolean {
  return arg.startsWith('-') && arg !== '-';
}

/** The word that `typed` is a synonym of, or most likely a typo of: at most two letters are added or missing. */
function nearest(typed: string, words: readonly string[]): string | undefined {
  const synonym = SYNONYMS.get(typed);
  if (synonym !== undefined && words.includes(synonym)) return synonym;
  const slips = (word: string): number =>
    diffChars(typed, word, { maxEditLength: 2 })
      ?.filter(({ added, removed }) => added || removed)
      .reduce((sum, { count }) => sum + count, 0) ?? Infinity;
  const allowed = typed.replace(/^-+/, '').length > 3 ? 2 : typed.length > 2 ? 1 : 0;
  return words.filter((word) => slips(word) <= allowed).toSorted((a, b) => slips(a) - slips(b))[0];
}
