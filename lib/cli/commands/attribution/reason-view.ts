import type { Reason } from '../../../reasons/reason.ts';
import { labelled } from '../../text/labelled.ts';
import type { Screen } from '../../text/screen.ts';

/** Each label, with the words that it quotes. */
export function quotesOf({ turn, prompt, intent, outcome }: Omit<Reason, 'at'>): [label: string, text: string][] {
  const quotes: [string, string | null][] =
    !intent || (intent.from === 'prompt' && intent.turn === turn)
      ? [['Intent', intent?.text ?? null]]
      : [
          ['Prompt', prompt],
          ['Intent', `(${intent.from} of turn ${intent.turn}) ${intent.text}`],
        ];
  quotes.push(['Outcome', outcome]);
  return quotes.flatMap(([label, text]) => (text ? [[label, text.replaceAll(/\n\s*\n/g, '\n')]] : []));
}

export function quoteLines(label: string, text: string, screen: Screen): string[] {
  return labelled(`    ${label.padEnd('Outcome'.length)}`, text, screen);
}
