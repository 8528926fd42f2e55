import { posix } from 'node:path';
import { markup } from '../../../pages/html.ts';
import { link, pathTrail, type Links } from '../../../pages/links.ts';
import type { Page } from '../../../pages/page.ts';
import { plural } from '../../../text/wording.ts';
import type { FileEntry } from '../files.ts';
import type { Query } from '../query.ts';
import { renderForm, searchBox } from './form.ts';
import { renderBlank, renderRows, ROWS_AT_A_TIME, showMore } from './rows.ts';

/** A folder is shown whole, unless it is huge. */
const FOLDER_ROWS = 500;

export function filesPage(entries: readonly FileEntry[], query: Query, links: Links): Page {
  const { path: folder = '', q, limit = q ? ROWS_AT_A_TIME : FOLDER_ROWS } = query;
  const rows = entries.slice(0, limit).map(({ path, isFolder, edits }) => ({
    address: isFolder ? links.to('files', { path }) : links.file(path),
    title: markup`<span class="${isFolder ? 'folder' : 'leaf'}">${posix.relative(`/${folder}`, `/${path}`)}${isFolder && '/'}</span>`,
    aside: edits > 0 && `${plural(edits, 'edit')} by agents`,
  }));
  const body = markup`
    <header>
      <h1 class="trail">${pathTrail(folder, links)}</h1>
      <p class="soft">Open a file to see why each line is there. ${folder && link(links.sessions({ file: folder }), 'Sessions that touched this folder')}</p>
    </header>
    ${renderForm('files', query, searchBox(query, 'Find a file by its path'))}
    <main id="results">
      ${rows.length > 0 ? renderRows(rows) : renderBlank('No files', markup`<p>Ignored files are never listed.</p>`)}
      ${entries.length > limit && showMore('files', { ...query, limit }, links)}
    </main>`;
  return { title: folder || 'Files', kind: 'files', body };
}
