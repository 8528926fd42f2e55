import { markup } from '../../../pages/html.ts';
import { link, type Links, type View } from '../../../pages/links.ts';
import { renderPage, type Page } from '../../../pages/page.ts';
import { EARLY_SCRIPT, FRAME_SCRIPT } from './script.ts';
import { FRAME_STYLE } from './style.ts';

/** Each tab, and the kinds of page that are under it. */
const TABS: readonly (readonly [name: string, view: View, ...kinds: string[]])[] = [
  ['Sessions', '', 'session', 'diff'],
  ['Files', 'files', 'file'],
  ['Branches', 'branches', 'review', 'commit'],
  ['Report', 'report'],
];

export interface Framing {
  readonly project: string;
  /** Whether there are other repositories to choose. */
  readonly isOneOfSeveral: boolean;
  readonly links: Links;
  /** Changes whenever the page would. It is empty while a part of the page is still to come. */
  readonly version: string;
  /** Where the page refreshes itself from, if not from its own address. */
  readonly source?: string;
  readonly problems: readonly string[];
}

/** A page as it is served: under the tabs, with keys, and able to refresh itself. */
export function renderFramed(page: Page, framing: Framing): string {
  const { project, isOneOfSeveral, links, version, source, problems } = framing;
  const tabs = TABS.map(([name, view, ...kinds]) => {
    const isCurrent = [view, ...kinds].includes(page.kind);
    return markup`<a href="${links.to(view)}"${isCurrent && markup` aria-current="page"`}>${name}</a>`;
  });
  const navigation = markup`
    <span class="brand">
      ${link(links.to(''), markup`<b>libra</b>`)} ${isOneOfSeveral ? link('./repositories', `${project} ▾`) : project}
    </span>
    <nav class="tabs" aria-label="Views">${tabs}</nav>`;
  const body = markup`<div id="view" data-version="${version}" data-source="${source}">
    ${page.body}${problems.map((problem) => markup`<p class="problem">${problem}</p>`)}
  </div>`;
  const end = markup`
    <span class="keys"><kbd>/</kbd> search <kbd>j</kbd> <kbd>k</kbd> move <kbd>Enter</kbd> open</span>
    <p id="ended" role="alert" hidden>This page no longer updates, because <code>libra browse</code> has ended.</p>`;
  const frame = { navigation, end, style: FRAME_STYLE, script: FRAME_SCRIPT, earlyScript: EARLY_SCRIPT };
  return renderPage({ ...page, title: `${page.title} · ${project}`, body }, frame).toString();
}
