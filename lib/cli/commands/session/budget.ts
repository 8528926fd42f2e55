import { concatenated, LongText, type AnyText } from '../../../support/long-text.ts';
import { oneLine } from '../../../text/printable.ts';
import type { Screen } from '../../text/screen.ts';

/** A session as lines of text, which can be cut between turns. */
export interface SessionText {
  readonly header: readonly string[];
  readonly turns: readonly { readonly number: number; lines(): readonly string[] }[];
}

const GAP = '\n…\n';

/** As many whole turns as fit in `budget` characters. The last line then gives `command` for the rest. */
export function withinBudget(
  render: (screen: Screen) => SessionText,
  screen: Screen,
  command: string,
  budget = Infinity,
): AnyText {
  // A cut could fall inside a colour's code.
  const { header, turns } = render(budget === Infinity ? screen : { ...screen, paint: (_, text) => text });
  const textOf = (turn: (typeof turns)[number]): string => joined(turn.lines()).replace(/^(?=.)/s, '\n\n');
  if (budget === Infinity) return concatenated(joined(header), LongText.of(turns, textOf));
  const texts: string[] = [];
  let whole = joined(header);
  for (const turn of turns) {
    if (whole.length >= budget) break;
    texts.push(textOf(turn));
    whole += texts.at(-1);
  }
  if (whole.length < budget) return whole;

  const last = turns.at(-1)?.number;
  const hint = (index: number, isCut: boolean): string => {
    const first = turns[index]?.number;
    const range = first === last ? first : `${first}-${last}`;
    const rest = first === undefined ? command : `${command} --turn ${range}`;
    return `\n\n${isCut ? `Turn ${first} is cut short. ` : ''}For the rest, run \`${oneLine(rest)}\`.`;
  };
  const room = budget - hint(0, true).length - String(last).length * 2 - 2;
  let text = joined(joined(header).length > room / 2 ? header.slice(0, 1) : header).slice(0, room);
  let shown = 0;
  for (const next of texts) {
    if (text.length + next.length > room) break;
    text += next;
    shown++;
  }
  if (texts.slice(0, shown).some(Boolean) || shown === turns.length) return text + hint(shown, false);
  // A turn's prompt is at its start, and its outcome at its end.
  const half = Math.max(0, Math.floor((room - text.length - GAP.length) / 2));
  const cut =
    texts[shown] ??
    turns
      .slice(shown, shown + 1)
      .map(textOf)
      .join('');
  return (text + cut.slice(0, half) + GAP + cut.slice(cut.length - half)).toWellFormed() + hint(shown, true);
}

function joined(lines: readonly string[]): string {
  return lines
    .join('\n')
    .replaceAll(/\n{3,}/g, '\n\n')
    .replace(/^\n+/, '')
    .trimEnd();
}
