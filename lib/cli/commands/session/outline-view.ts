import { quotesOf } from '../../../reasons/reason.ts';
import type { Outline, OutlinedTurn } from '../../../sessions/outline.ts';
import { overviewFacts } from '../../../sessions/overview.ts';
import { dateTime } from '../../../text/dates.ts';
import { clipped } from '../../../text/printable.ts';
import { plural, someOf } from '../../../text/wording.ts';
import { costText } from '../../../usage/wording.ts';
import { quoteLines } from '../../text/labelled.ts';
import type { Screen } from '../../text/screen.ts';
import type { SessionText } from './budget.ts';
import { headerOf, type Head } from './show-view.ts';

const QUOTED_LENGTH = 200;

export function outlineText(head: Head, outline: Outline, screen: Screen): SessionText {
  const facts = { Cost: costText(outline.totals), ...overviewFacts(outline) };
  const turns = outline.turns.map((turn) => ({ number: turn.turn, lines: () => linesOf(turn, outline, screen) }));
  return { header: headerOf(head, screen, facts), turns };
}

function linesOf(turn: OutlinedTurn, { commits }: Outline, screen: Screen): string[] {
  const own = commits.filter(({ turns }) => turns.includes(turn.turn)).map(({ commit }) => commit.slice(0, 8));
  const facts = [
    turn.at && dateTime(turn.at),
    turn.tool_calls > 0 && plural(turn.tool_calls, 'tool call'),
    turn.withdrawn && 'withdrawn',
  ];
  const rows = [...quotesOf(turn), ['Files', someOf(turn.files, 4)], ['Commits', someOf(own, 6)]] as const;
  return [
    `${screen.paint('cyan', `Turn ${turn.turn}`)}  ${screen.paint('dim', facts.filter(Boolean).join(', '))}`,
    ...rows.flatMap(([label, text]) => (text ? quoteLines(label, clipped(text, QUOTED_LENGTH), screen) : [])),
  ];
}
