import { createHash } from 'node:crypto';
import { totalTokens } from '../model/tokens.ts';
import { timeZone } from '../text/dates.ts';
import type { Totals } from '../usage/totals.ts';
import { costNote, costText, grouped } from '../usage/wording.ts';
import { compact } from '../text/wording.ts';
import { markup, Markup, type Content } from './html.ts';
import { THEME_SCRIPT, THEME_STYLE } from './theme.ts';

interface Page {
  readonly title: string;
  /** What the page is, after the product's name. */
  readonly kind: string;
  readonly style: string;
  readonly script: string;
  readonly buttons?: Content;
  readonly body: Content;
  readonly totals: Totals;
}

/** A whole document. Its policy lets only its own style and script apply, and nothing load. */
export function renderPage(page: Page): string {
  const style = THEME_STYLE + page.style;
  const script = THEME_SCRIPT + page.script;
  const policy = `default-src 'none'; style-src ${hashOf(style)}; script-src ${hashOf(script)}; base-uri 'none'; form-action 'none'`;
  return markup`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${policy}">
      <meta http-equiv="x-dns-prefetch-control" content="off">
      <meta name="referrer" content="no-referrer">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${page.title}</title>
      <style>${new Markup(style)}</style>
    </head>
    <body>
      <div class="bar">
        <span class="brand"><b>libra</b> ${page.kind}</span>
        ${page.buttons}
        <button id="theme" type="button" hidden>Theme</button>
      </div>
      ${page.body}
      <footer>${costNote(page.totals)} Times are in ${timeZone()}.</footer>
      <script>${new Markup(script)}</script>
    </body>
    </html>`.source;
}

/** The headline figures. */
export function tiles(totals: Totals, { withSessions }: { withSessions: boolean }): Markup {
  const { tokens } = totals;
  const tile = (name: string, value: string, detail?: string): Markup =>
    markup`<div${detail && markup` title="${detail}"`}><dt>${name}</dt><dd>${value}</dd></div>`;
  const split = Object.entries(tokens).map(([kind, count]) => `${grouped(count)} ${kind.replace('_', ' ')}`);
  return markup`<dl class="tiles">
    ${withSessions && tile('Sessions', grouped(totals.sessions))}
    ${tile('Turns', grouped(totals.turns))}
    ${tile('Tool calls', grouped(totals.tool_calls))}
    ${tile('Tokens', compact(totalTokens(tokens)), split.join(', '))}
    ${tile('Estimated cost', costText(totals))}
  </dl>`;
}

function hashOf(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}
