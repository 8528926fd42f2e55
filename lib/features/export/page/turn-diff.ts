import { LibraError } from '../../../model/errors.ts';
import type { Session } from '../../../model/session.ts';
import { diffCounts, renderDiff } from '../../../pages/diff.ts';
import { markup } from '../../../pages/html.ts';
import { link } from '../../../pages/links.ts';
import type { Page } from '../../../pages/page.ts';
import { changedFiles } from '../../../sessions/overview.ts';
import { dateTime } from '../../../text/dates.ts';
import { diffsIn } from '../blocks.ts';
import { byFile } from '../diff.ts';
import { titleOfStory } from '../facts.ts';
import { sectionsOf } from '../story.ts';
import { commitList, fileLink, renderFacts, type Surroundings } from './header.ts';
import { renderPrompt } from './page.ts';
import { SESSION_STYLE } from './style.ts';

/** What one turn changed, file by file. */
export function turnDiffPage(session: Session, number: number, { links, commits }: Surroundings): Page {
  const { summary, turns } = session;
  const turn = turns.find((one) => one.number === number);
  if (!turn) {
    throw new LibraError('not-found', `session ${summary.id} has no turn ${number}`, {
      hint: `Its turns go up to ${summary.turns}.`,
    });
  }
  const diffs = diffsIn(sectionsOf([turn]).flatMap(({ blocks }) => blocks));
  const files = byFile(diffs).map(
    (diff) => markup`<div class="changed">${renderDiff(diff, [fileLink(diff.path, links), diffCounts([diff])])}</div>`,
  );
  const changing = turns.filter((one) => changedFiles([one]).length > 0).map((one) => one.number);
  const [earlier, later] = [changing.findLast((other) => other < number), changing.find((other) => other > number)];
  const own = commits?.filter((commit) => commit.turns.includes(number));
  const title = `What turn ${number} changed`;
  const body = markup`
    <header>
      <p class="ways">
        ${link(links.session(summary, number), `← ${titleOfStory(session)}`)}
        ${earlier !== undefined && link(links.diff(summary, earlier), `‹ Turn ${earlier}`)}
        ${later !== undefined && link(links.diff(summary, later), `Turn ${later} ›`)}
      </p>
      <h1>${title}</h1>
      ${renderFacts({
        Time: turn.prompt && dateTime(turn.prompt.at),
        Undone: turn.undone && 'by a later rewind or revert',
        Commits: commitList(own, links),
      })}
    </header>
    <main>
      ${turn.prompt && renderPrompt(turn.prompt.text)}
      ${files.length > 0 ? files : markup`<p class="soft">No change to a file was recorded in this turn.</p>`}
    </main>`;
  return { title, kind: 'diff', style: SESSION_STYLE, body };
}
