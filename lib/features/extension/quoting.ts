import { parseScript } from '../../text/shell-parser.ts';
import { ROOT_TOKEN } from './schema.ts';

/**
 * How the shell sees each root token in a command. Only `double` works everywhere: some tools paste the path in as
 * text, which needs quotes, and others leave a variable to the shell, which single quotes would keep literal.
 */
export function quotingOfRoots(command: string): ('double' | 'single' | 'none')[] {
  const { quoted } = parseScript(command);
  const positions: number[] = [];
  for (let at = command.indexOf(ROOT_TOKEN); at >= 0; at = command.indexOf(ROOT_TOKEN, at + 1)) positions.push(at);
  return positions.map((at) => quoted.find(({ start, end }) => start <= at && at < end)?.quotes ?? 'none');
}
