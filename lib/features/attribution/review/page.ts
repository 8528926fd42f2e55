import { DIFF_STYLE } from '../../../pages/diff.ts';
import { markup, type Content, type Markup } from '../../../pages/html.ts';
import { commitLink, link } from '../../../pages/links.ts';
import { tiles, type Page } from '../../../pages/page.ts';
import { isOwnIntent } from '../../../reasons/reason.ts';
import { dateTime } from '../../../text/dates.ts';
import type { FilePatch } from '../../../text/diff.ts';
import { withoutMarkup } from '../../../text/markup.ts';
import { plural } from '../../../text/wording.ts';
import { reportCommit, type SessionShare } from '../report.ts';
import { deeds, shareOfAgents, verdict } from '../share.ts';
import type { Explanation } from '../why.ts';
import { cite, gist, quotes, renderFile, type Naming } from './diff.ts';
import { addedText, editsText, turnsIn, type Check, type CitedTurn, type FileLines, type Review } from './review.ts';
import { REVIEW_STYLE } from './style.ts';

const style = DIFF_STYLE + REVIEW_STYLE;

/** The review, and then the whole diff with the reasons of each hunk beside it. `name` is the range as it was given. */
export function reviewPage(
  review: Review,
  whole: Explanation,
  patches: readonly FilePatch[],
  naming: Naming,
  name?: string,
): Page {
  const { problem, sessions, checks, unattributed, commits, totals } = review;
  const title =
    commits.length === 1 ? (commits[0]?.subject ?? '') : (sessions[0]?.title ?? plural(commits.length, 'commit'));
  const turns = turnsIn(review);
  const body = markup`
    <header>
      <h1>${title}</h1>
      <p class="soft">${name && markup`<code>${name}</code>: `}${plural(commits.length, 'commit')}. ${shareOfAgents(totals.agent_lines, totals.added_lines, 'new line')}.</p>
      ${sessions.length > 0 && tiles(totals, { withSessions: true })}
    </header>
    ${sectionsOf({
      Problem: problem
        ? [markup`<blockquote>${withoutMarkup(problem.text)}</blockquote><p>${cite(problem, naming)}</p>`]
        : [],
      'Decisions and changes': turns.map((turn) => renderTurn(turn, naming)),
      'Tried and undone': turns.flatMap((turn) => renderUndone(turn, naming)),
      Checks: checks.map((check) => renderCheck(check, naming)),
      Unattributed: unattributed.map((file) => markup`<p><code>${fileLines(file, naming)}</code></p>`),
      Commits: commits.map(({ commit, subject }) => markup`<p>${commitLink(commit, naming.links)} ${subject}</p>`),
      Diff: patches.map((patch) => renderFile(patch, whole, naming)),
    })}`;
  return { title, kind: 'review', style, body, totals };
}

/** What `why` says of a commit, and then its diff as in a review. */
export function commitPage(explanation: Explanation, patches: readonly FilePatch[], naming: Naming): Page {
  const report = reportCommit(explanation);
  const { commit, subject, author, date, sessions } = report;
  const { parent } = explanation.commit;
  const body = markup`
    <header>
      <h1>${subject}</h1>
      <p class="soft">
        <code>${commit.slice(0, 8)}</code> by ${author}, ${dateTime(date)}
        ${parent && [', after ', commitLink(parent, naming.links)]}. ${verdict(report)}
      </p>
    </header>
    ${sectionsOf({
      Sessions: sessions.map((session) => renderSession(session, naming)),
      Diff: patches.map((patch) => renderFile(patch, explanation, naming)),
    })}`;
  return { title: subject, kind: 'commit', style, body };
}

function sectionsOf(sections: Readonly<Record<string, readonly Content[]>>): Markup {
  const filled = Object.entries(sections).filter(([, items]) => items.length > 0);
  const idOf = (heading: string): string => heading.toLowerCase().replaceAll(' ', '-');
  const jumps = filled.map(([heading]) => link(`#${idOf(heading)}`, heading));
  return markup`
    ${jumps.length > 2 && markup`<nav class="jumps" aria-label="Parts">${jumps}</nav>`}
    <main>${filled.map(([heading, items]) => markup`<section id="${idOf(heading)}"><h2>${heading}</h2>${items}</section>`)}</main>`;
}

function renderSession(session: SessionShare, naming: Naming): Markup {
  const { id, agent, title, turns } = session;
  const reasons = turns.map(
    (turn) => markup`<details>
      <summary data-stop>${cite({ session_id: id, turn: turn.turn }, naming)} ${gist(turn.intent?.text, 160)}</summary>
      ${quotes(turn)}<p class="soft">${deeds(turn)}</p>
    </details>`,
  );
  return markup`<div class="session">
    <p>${link(naming.links?.session(session), title || id)} <span class="soft">${agent} ${deeds(session)}</span></p>
    ${reasons}
  </div>`;
}

function renderTurn(turn: CitedTurn, naming: Naming): Markup {
  const borrowed =
    turn.intent && !isOwnIntent(turn) && markup` <span class="soft">→</span> ${gist(turn.intent.text, 160)}`;
  return markup`<details>
    <summary data-stop>${cite(turn, naming)} ${turn.is_correction && markup`<i>Correction</i> `}${gist(turn.prompt, borrowed ? 60 : 160)}${borrowed}</summary>
    ${quotes(turn)}<p class="soft">${turn.files.map((file, index) => [index > 0 && ', ', fileLines(file, naming)])}</p>
  </details>`;
}

function renderUndone(turn: CitedTurn, naming: Naming): Markup[] {
  if (!turn.undone) return [];
  const loss = `${plural(turn.undone.lines, 'line')} in ${turn.undone.files.join(', ')} did not stay.`;
  return [markup`<p>${cite(turn, naming)} ${gist(turn.intent?.text, 160)} <span class="soft">${loss}</span></p>`];
}

function renderCheck(check: Check, naming: Naming): Markup {
  const { result, command } = check;
  return markup`<p>
    <span class="${result}">${result}</span> <code>${command}</code> <span class="soft">${cite(check, naming)}, ${editsText(check)}</span>
  </p>`;
}

function fileLines({ path, lines }: FileLines, { links }: Naming): Content {
  return [link(links?.file(path), path), ` ${addedText(lines)}`];
}
