import { clipped } from '../../../text/printable.ts';
import { factsOf, titleOfSection, titleOfStory } from '../facts.ts';
import { dateTime } from '../../../text/dates.ts';
import type { Story, Section } from '../story.ts';
import { plural } from '../../../text/wording.ts';
import { markup, type Markup } from '../../../pages/html.ts';
import { renderPage, tiles } from '../../../pages/page.ts';
import { SESSION_SCRIPT } from './script.ts';
import { renderBlocks } from './blocks.ts';
import { SESSION_STYLE } from './style.ts';

/** A prompt with more lines or characters than this shows only its start until it is opened. */
const LONG_PROMPT = { lines: 14, length: 1400 };

export function sessionPage(story: Story): string {
  const { totals, sections } = story;
  const title = titleOfStory(story);
  const facts = factsOf(story).map(([name, value]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`);
  const body = markup`
    <header>
      <h1>${title}</h1>
      <dl class="facts">${facts}</dl>
      ${tiles(totals, { withSessions: false })}
    </header>
    <div class="columns">
      ${totals.turns > 1 && contents(sections)}
      <main>${sections.length > 0 ? sections.map(renderTurn) : renderBlocks([{ type: 'remark', text: 'No prompt was sent' }])}</main>
    </div>`;
  const buttons = markup`<button id="edits" type="button" hidden>Show edits</button>
    <button id="expand" type="button" hidden>Expand all</button>`;
  return renderPage({ title, kind: 'session', style: SESSION_STYLE, script: SESSION_SCRIPT, buttons, body, totals });
}

function contents(sections: readonly Section[]): Markup {
  const links = sections.flatMap(({ number, prompt }) =>
    prompt
      ? markup`<a href="#turn-${number}"><b>${number}</b><span>${prompt.withdrawn && '(withdrawn) '}${clipped(prompt.text ?? '', 90)}</span></a>`
      : [],
  );
  return markup`<nav aria-label="Turns">
    <details open><summary>${plural(links.length, 'turn')}</summary>${links}</details>
  </nav>`;
}

function renderTurn(section: Section): Markup {
  const { number, prompt, blocks } = section;
  const place = prompt && [dateTime(prompt.at), prompt.git?.branch].filter(Boolean).join(' · ');
  return markup`<section id="turn-${number}">
    <h2><a href="#turn-${number}">${titleOfSection(section)}</a> <span>${place}</span></h2>
    ${prompt && renderPrompt(prompt.text?.trim() ?? '')}
    ${renderBlocks(blocks)}
  </section>`;
}

/** A prompt is shown as it was typed: people paste logs and code, which Markdown would mangle. */
function renderPrompt(text: string): Markup {
  const isLong = text.length > LONG_PROMPT.length || text.split('\n').length > LONG_PROMPT.lines;
  const more = markup`<label><input type="checkbox"> Show the whole prompt</label>`;
  return markup`<div class="prompt${isLong && ' long'}"><p>${text}</p>${isLong && more}</div>`;
}
