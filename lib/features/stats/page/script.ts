import { ROWS_AT_FIRST } from './sessions.ts';

const TIPS = `
const tip = Object.assign(document.createElement('div'), { id: 'tip', role: 'tooltip', hidden: true });
document.body.append(tip);
function showTip({ target, clientX, clientY }) {
  const text = target.closest('[data-tip]')?.dataset.tip;
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  const fitsRight = clientX + tip.offsetWidth + 30 < innerWidth;
  tip.style.left = (fitsRight ? clientX + 14 : Math.max(4, clientX - tip.offsetWidth - 14)) + 'px';
  tip.style.top = Math.max(4, clientY - tip.offsetHeight - 10) + 'px';
}
document.addEventListener('pointermove', showTip);
document.addEventListener('pointerdown', showTip);
document.addEventListener('focusin', ({ target }) => {
  const { right, top, height } = target.getBoundingClientRect();
  showTip({ target: target.firstElementChild ?? target, clientX: right, clientY: top + height / 2 });
});
document.addEventListener('scroll', () => (tip.hidden = true));
`;

const TABLE = `
const table = document.getElementById('sessions');
if (table) {
  const [filter, matches, more] = ['filter', 'matches', 'more'].map((id) => document.getElementById(id));
  const rows = all('tbody tr', table).map((element) => {
    const [about, latest] = element.cells;
    return { element, text: [about.textContent, latest.textContent, element.dataset.id].join(' ').toLowerCase() };
  });
  let limit = ${ROWS_AT_FIRST};

  const show = () => {
    const words = filter.value.toLowerCase().split(/\\s+/);
    const matching = rows.filter(({ text }) => words.every((word) => text.includes(word)));
    const shown = matching.slice(0, limit).map(({ element }) => Object.assign(element, { hidden: false }));
    table.tBodies[0].replaceChildren(...shown);
    matches.value = matching.length.toLocaleString('en') + ' of ' + rows.length.toLocaleString('en');
    more.hidden = matching.length <= limit;
  };
  const sortBy = (heading) => {
    const isText = heading.cellIndex === 0;
    const descends = heading.ariaSort ? heading.ariaSort === 'ascending' : !isText;
    for (const other of all('th', table)) other.ariaSort = null;
    heading.ariaSort = descends ? 'descending' : 'ascending';
    for (const row of rows) row.key = isText ? row.text : Number(row.element.cells[heading.cellIndex].dataset.value);
    rows.sort((a, b) => ((a.key > b.key) - (a.key < b.key)) * (descends ? -1 : 1));
    show();
  };

  for (const heading of all('th', table)) heading.addEventListener('click', () => sortBy(heading));
  filter.addEventListener('input', () => {
    limit = ${ROWS_AT_FIRST};
    show();
  });
  more.addEventListener('click', () => {
    limit += 200;
    show();
  });
  filter.parentElement.hidden = false;
  show();
}
`;

/** Shows a chart's figures under the pointer, and filters, sorts and extends the table of sessions. */
export const REPORT_SCRIPT = TIPS + TABLE;
