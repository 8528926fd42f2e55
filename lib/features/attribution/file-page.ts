import { LibraError } from '../../model/errors.ts';
import { markup, type Markup } from '../../pages/html.ts';
import { link, pathTrail, type Links } from '../../pages/links.ts';
import type { Page } from '../../pages/page.ts';
import { quotesOf } from '../../reasons/reason.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { dateTime } from '../../text/dates.ts';
import { clipped } from '../../text/printable.ts';
import { findWriters, type BlamedLine } from './blame.ts';
import { isNullId } from './commit-reader.ts';
import { gitBlame } from './git-blame.ts';
import { openInputs } from './inputs.ts';
import { gist } from './review/diff.ts';
import { shareOfAgents } from './share.ts';
import { checkShown } from './shown-files.ts';

/** Neighbouring lines of one commit and one turn. */
interface Run {
  readonly first: BlamedLine;
  readonly lines: BlamedLine[];
}

/** A reason is as tall as its lines, so a longer run shows more of it. */
const STYLE = `
.runs { margin-top: 16px; overflow: clip; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.run { display: grid; grid-template-columns: minmax(0, 1fr); content-visibility: auto; contain-intrinsic-height: auto 90px; }
.run + .run { border-top: 1px solid var(--line); }
.run aside { padding: 3px 12px; background: var(--page); color: var(--soft); font-size: 12.5px; line-height: 20px; }
.run.written aside { box-shadow: inset 3px 0 var(--accent); }
.run aside p { margin: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.run aside a { color: inherit; outline-offset: -2px; }
.run.written aside p:first-child { color: var(--text); }
.run aside .outcome { display: none; white-space: normal; }
.run pre { margin: 0; padding: 3px 0; line-height: 20px; white-space: pre-wrap; }
.run pre > span { display: block; min-height: 20px; padding: 0 12px 0 58px; scroll-margin-top: 30vh; }
.run pre > :target { background: var(--accent-wash); }
.run pre a { float: left; width: 46px; margin-left: -58px; color: var(--soft); text-align: right; user-select: none; }
@media (min-width: 900px) {
  .run { grid-template-columns: minmax(0, 1fr) minmax(0, 2fr); }
  .run aside { contain: size; padding-bottom: 0; border-right: 1px solid var(--line); }
  .run aside > div { position: sticky; top: calc(var(--bar) + 3px); max-height: calc(100% - 3px); overflow: clip; }
  .run aside .outcome { display: block; }
  .run:has(pre > :nth-child(4)) aside p:first-child { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; white-space: normal; }
}
`;

/** A file of the work tree, with the reason for each line beside it. `path` may come from anyone. */
export async function readFilePage(sessions: Sessions, path: string, links: Links): Promise<Page> {
  const { repository } = sessions.store;
  await checkShown(repository, path);
  const [inputs, blamed] = await Promise.all([openInputs(sessions), gitBlame(repository, path, [])]);
  if (blamed.some(({ text }) => text.includes('\0'))) {
    throw new LibraError('binary', `${path} is not text`, { hint: 'Only lines of text have reasons.' });
  }
  const lines = await findWriters(inputs, path, blamed);
  const share = shareOfAgents(lines.filter(({ writer }) => writer).length, lines.length, 'line');
  const body = markup`
    <header>
      <h1 class="trail">${pathTrail(path, links)}</h1>
      <p class="soft">${share}. ${link(links.sessions({ file: path }), 'Sessions that touched this file')}</p>
    </header>
    ${lines.length > 0 && markup`<main class="runs">${runsOf(lines).map((run) => renderRun(run, links))}</main>`}`;
  return { title: path, kind: 'file', style: STYLE, body };
}

/** A blank line has no reason of its own, and stays with the lines above it. */
function runsOf(lines: readonly BlamedLine[]): Run[] {
  const runs: Run[] = [];
  for (const line of lines) {
    const run = runs.at(-1);
    if (run && (line.text.trim() === '' || hasSameReason(run.first, line))) run.lines.push(line);
    else runs.push({ first: line, lines: [line] });
  }
  return runs;
}

function hasSameReason(a: BlamedLine, b: BlamedLine): boolean {
  return a.version === b.version && a.writer?.session === b.writer?.session && a.writer?.turn === b.writer?.turn;
}

function renderRun({ first, lines }: Run, links: Links): Markup {
  const code = lines.map(
    ({ line, text }) => markup`<span id="L${line}"><a href="#L${line}" tabindex="-1">${line}</a>${text}</span>`,
  );
  return markup`<div class="run${first.writer && ' written'}"><aside><div>${renderReason(first, links)}</div></aside><pre>${code}</pre></div>`;
}

function renderReason({ version, writer }: BlamedLine, links: Links): Markup {
  const { oid, subject, author, authoredAt } = version;
  const commitAddress = !isNullId(oid) && links.commit(oid);
  const commit = commitAddress ? `${author}, ${dateTime(authoredAt).slice(0, 10)}` : 'Not committed yet';
  if (!writer) return markup`<p>${link(commitAddress, subject || commit)}</p>${subject && markup`<p>${commit}</p>`}`;
  const { session, turn } = writer;
  const reason = session.reasons.get(turn);
  const whole = reason && quotesOf(reason).map(([label, text]) => `${label}: ${clipped(text, 300)}`);
  const intent = gist(reason?.intent?.text ?? session.title, 140) || `Turn ${turn}`;
  return markup`
    <p><a href="${links.session(session, turn)}" title="${whole?.join('\n\n')}" data-stop>${intent}</a></p>
    <p>${session.agent} turn ${turn} · ${link(commitAddress, commit)}</p>
    ${reason?.outcome && markup`<p class="outcome">${gist(reason.outcome, 300)}</p>`}`;
}
