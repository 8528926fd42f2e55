import type { Turn } from '../../../model/turn.ts';
import { diffCounts } from '../../../pages/diff.ts';
import { eachInTurn, markup, type Content, type Markup } from '../../../pages/html.ts';
import { commitLink, link } from '../../../pages/links.ts';
import type { Page } from '../../../pages/page.ts';
import { dateTime } from '../../../text/dates.ts';
import { clipped } from '../../../text/printable.ts';
import { plural } from '../../../text/wording.ts';
import { diffsIn } from '../blocks.ts';
import { titleOfSection, titleOfStory } from '../facts.ts';
import type { Section, Story } from '../story.ts';
import { renderBlocks } from './blocks.ts';
import { renderHeader, type Surroundings } from './header.ts';
import { SESSION_SCRIPT } from './script.ts';
import { SESSION_STYLE } from './style.ts';

/** What a served page has besides its story, which may be of some turns only. */
interface Served extends Surroundings {
  /** All of the session's. */
  readonly turns: readonly Turn[];
}

/** For a served page. */
export const TURNS_PER_PAGE = 40;

/** A prompt with more lines or characters than this shows only its start until it is opened. */
const LONG_PROMPT = { lines: 14, length: 1400 };

export function sessionPage(story: Story, served?: Served): Page {
  const { totals, sections, summary } = story;
  const prompted = (served?.turns ?? sections).filter(({ prompt }) => prompt);
  const [first = 0, last = 0] = [sections[0]?.number, sections.at(-1)?.number];
  const isShown = (turn: number): boolean => turn >= first && turn <= last;
  const addressOf = (turn: number): string =>
    served && !isShown(turn) ? served.links.session(summary, turn) : `#turn-${turn}`;
  const pager = (turn: number, words: string): Content =>
    prompted.some(({ number }) => number === turn) && markup`<a class="pager" href="${addressOf(turn)}">${words}</a>`;
  const turns = eachInTurn(sections, (section) => renderTurn(section, served && waysFrom(section, story, served)));
  const body = markup`
    ${renderHeader(story, served)}
    <div class="columns">
      ${(served ?? totals.turns > 1) && contents(prompted, addressOf, isShown)}
      <main>
        ${pager(first - 1, 'Earlier turns')}
        ${sections.length > 0 ? turns : renderBlocks([{ type: 'remark', text: 'No prompt was sent' }])}
        ${pager(last + 1, 'Later turns')}
      </main>
    </div>`;
  const buttons = markup`<button id="edits" type="button" hidden>Show edits</button>
    <button id="expand" type="button" hidden>Expand all</button>`;
  const title = titleOfStory(story);
  return { title, kind: 'session', style: SESSION_STYLE, script: SESSION_SCRIPT, buttons, body, totals };
}

/** A long session's other pages have one entry each. */
function contents(
  turns: readonly Pick<Turn, 'number' | 'prompt'>[],
  addressOf: (turn: number) => string,
  isShown: (turn: number) => boolean,
): Markup {
  const links = turns.map(({ number, prompt }) => {
    if (!isShown(number) && number % TURNS_PER_PAGE !== 1) return undefined;
    const name = isShown(number) ? number : `${number}…`;
    return markup`<a href="${addressOf(number)}"><b>${name}</b><span>${prompt?.withdrawn && '(withdrawn) '}${clipped(prompt?.text ?? '', 90)}</span></a>`;
  });
  return markup`<nav class="contents" aria-label="Turns">
    <details open><summary>${plural(turns.length, 'turn')}</summary>${links}</details>
  </nav>`;
}

function renderTurn(section: Section, ways: Content): Markup {
  const { number, prompt, blocks } = section;
  const place = prompt && [dateTime(prompt.at), prompt.git?.branch].filter(Boolean).join(' · ');
  return markup`<section id="turn-${number}">
    <h2><a href="#turn-${number}" data-stop>${titleOfSection(section)}</a> <span class="soft">${place}</span>${ways}</h2>
    ${prompt && renderPrompt(prompt.text)}
    ${renderBlocks(blocks)}
  </section>`;
}

/** The links to a turn's commits and to its diff. */
function waysFrom({ number, blocks }: Section, { summary }: Story, { links, commits = [] }: Served): Content {
  const diffs = diffsIn(blocks);
  return [
    markup`<span>${commits.map(({ commit, turns }) => turns.includes(number) && [commitLink(commit, links), ' '])}</span>`,
    diffs.length > 0 && link(links.diff(summary, number), ['Diff', diffCounts(diffs)]),
  ];
}

/** A prompt is shown as it was typed: people paste logs and code, which Markdown would mangle. */
export function renderPrompt(typed = ''): Markup {
  const text = typed.trim();
  const isLong = text.length > LONG_PROMPT.length || text.split('\n').length > LONG_PROMPT.lines;
  const more = markup`<label><input type="checkbox"> Show the whole prompt</label>`;
  return markup`<div class="prompt${isLong && ' long'}"><p>${text}</p>${isLong && more}</div>`;
}
