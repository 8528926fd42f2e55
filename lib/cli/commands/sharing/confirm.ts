import { EXIT, LibraError, usageError } from '../../../model/errors.ts';
import type { LibraContext } from '../../command.ts';
import type { Stream } from '../../output.ts';
import { screenOf } from '../../text/screen.ts';
import { fitted } from './rows.ts';

export function hasTerminal({ stdin, stderr }: LibraContext): boolean {
  return [stdin, stderr].every((stream) => 'isTTY' in stream && stream.isTTY === true);
}

/** Shows what is at stake and asks. Throws unless the answer is yes; with no terminal, it says the same and refuses. */
export async function confirm(
  context: LibraContext,
  action: string,
  stakes: readonly string[],
  ifDeclined = 'nothing was removed',
): Promise<void> {
  if (!hasTerminal(context)) {
    const message = [`this would ${action}, and there is no terminal to ask on`, ...stakes].join('\n');
    throw usageError(message, 'Add --yes to go ahead.');
  }
  context.output.endProgress();
  context.stderr.write(`${fitted(stakes, screenOf(context.stderr as Stream, context.env))}\n`);
  const { createInterface } = await import('node:readline');
  const lines = createInterface({ input: context.stdin, output: context.stderr });
  const answer = await new Promise<string | undefined>((resolve) => {
    lines.once('close', () => resolve(undefined));
    lines.question(`${action.replace(/^./, (letter) => letter.toUpperCase())}? [y/N] `, resolve);
  });
  lines.close();
  // Ctrl-C and Ctrl-D leave the cursor after the question.
  if (answer === undefined) context.stderr.write('\n');
  if (!/^y(?:es)?$/i.test(answer?.trim() ?? ''))
    throw new LibraError('cancelled', ifDeclined, { exitCode: EXIT.problem });
}
