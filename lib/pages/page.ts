import { createHash } from 'node:crypto';
import type { AnyText } from '../support/long-text.ts';
import { timeZone } from '../text/dates.ts';
import type { Totals } from '../usage/totals.ts';
import { costNote, costText, grouped, tokenKindsText, tokensText } from '../usage/wording.ts';
import { markup, Markup, type Content } from './html.ts';
import { THEME_SCRIPT, THEME_STYLE } from './theme.ts';

export interface Page {
  readonly title: string;
  /** What the page is, after the product's name. */
  readonly kind: string;
  readonly style?: string;
  readonly script?: string;
  readonly buttons?: Content;
  readonly body: Content;
  /** If it shows costs. */
  readonly totals?: Totals;
}

/** What `libra browse` puts around a page. */
export interface Frame {
  /** Takes the place of the product's name. */
  readonly navigation: Content;
  /** Comes after the page. */
  readonly end: Content;
  readonly style: string;
  readonly script: string;
  /** Runs before anything is drawn. */
  readonly earlyScript: string;
}

/** A whole document. Its policy lets only its own style and script apply, and nothing load but from its own server. */
export function renderPage(page: Page, frame?: Frame): AnyText {
  const style = [THEME_STYLE, frame?.style, page.style].join('');
  const script = [THEME_SCRIPT, frame?.script, page.script].join('');
  const server = frame ? "'self'" : "'none'";
  const policy = [
    "default-src 'none'",
    `style-src ${hashOf(style)}`,
    `script-src ${[script, ...(frame ? [frame.earlyScript] : [])].map(hashOf).join(' ')}`,
    `connect-src ${server}`,
    `form-action ${server}`,
    "base-uri 'none'",
  ];
  return markup`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
      <meta http-equiv="x-dns-prefetch-control" content="off">
      <meta name="referrer" content="no-referrer">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${page.title}</title>
      <style>${new Markup(style)}</style>
      ${frame && markup`<script>${new Markup(frame.earlyScript)}</script>`}
    </head>
    <body>
      <div class="bar">
        ${frame?.navigation ?? markup`<span class="brand"><b>libra</b> ${page.kind}</span>`}
        ${page.buttons}
        <button id="theme" type="button" hidden>Theme</button>
      </div>
      ${page.body}
      <footer>${page.totals && `${costNote(page.totals)} `}Times are in ${timeZone()}.${frame?.end}</footer>
      <script>${new Markup(script)}</script>
    </body>
    </html>`.source;
}

/** The headline figures. */
export function tiles(totals: Totals, { withSessions }: { withSessions: boolean }): Markup {
  const { tokens } = totals;
  return markup`<dl class="tiles">
    ${withSessions && tile('Sessions', grouped(totals.sessions))}
    ${tile('Turns', grouped(totals.turns))}
    ${tile('Tool calls', grouped(totals.tool_calls))}
    ${tile('Tokens', markup`<span title="${tokenKindsText(tokens, grouped)}">${tokensText(tokens)}</span>`)}
    ${tile('Estimated cost', costText(totals))}
  </dl>`;
}

export function tile(name: string, value: Content, note?: Content): Markup {
  return markup`<div><dt>${name}</dt><dd>${value}</dd>${note && markup`<dd class="note">${note}</dd>`}</div>`;
}

function hashOf(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}
