import { oneLine } from '../../text/printable.ts';
import { shortNameOf, type CommandType } from '../lookup.ts';
import type { Screen } from '../text/screen.ts';
import { prose, wrap } from '../text/wrap.ts';
import { GLOBAL_FLAGS, labelOf, signatureOf, type Flag } from './signature.ts';

/** Help is for reading, so it is wrapped through a pipe too. */
const WIDEST = 80;

/** `libra session show ID [flags]` */
export function synopsisOf(command: CommandType): string {
  const { operand, trailing } = signatureOf(command);
  const shown = operand && (operand.isRequired ? operand.name : `[${operand.name}]`);
  return ['libra', shortNameOf(command), shown, '[flags]', trailing && `[-- ${trailing}]`].filter(Boolean).join(' ');
}

/** One command's help. */
export function renderHelp(command: CommandType, screen: Screen): string {
  const { description = '', details = '', examples = [] } = command.usage ?? {};
  const { paint } = screen;
  const width = Math.min(WIDEST, screen.width);
  const shownExamples = examples.flatMap(([purpose, line]) => [
    ...wrap(purpose, width - 2).map((part) => `  ${paint('dim', part)}`),
    `    ${line.replaceAll('$0', 'libra')}`,
  ]);
  return [
    [`${description}.`],
    [`Usage: ${synopsisOf(command)}`],
    [prose(oneLine(details), width)],
    [paint('bold', 'Flags'), ...flagLines([...signatureOf(command).flags, ...GLOBAL_FLAGS], width)],
    [paint('bold', 'Examples'), ...shownExamples],
  ]
    .map((lines) => lines.join('\n'))
    .filter(Boolean)
    .join('\n\n');
}

function flagLines(flags: readonly Flag[], width: number): string[] {
  const column = Math.max(...flags.map((flag) => labelOf(flag).length));
  return flags.flatMap((flag) => {
    const choices = flag.value?.choices ? `\nOne of: ${flag.value.choices.join(', ')}` : '';
    return wrap(flag.description + choices, width - column - 4).map(
      (line, index) => `  ${(index === 0 ? labelOf(flag) : '').padEnd(column)}  ${line}`,
    );
  });
}
