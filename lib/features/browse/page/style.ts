const BAR = `
.bar { flex-wrap: wrap; margin-bottom: 22px; border-bottom: 1px solid var(--line); min-height: 54px; gap: 0 6px; }
@media screen and (min-width: 701px) {
  html { --bar: 54px; scroll-padding-top: var(--bar); scrollbar-gutter: stable; }
  .bar { position: sticky; top: 0; z-index: 1; background: var(--page); box-shadow: 0 0 0 4px var(--page); clip-path: inset(0 -4px); }
}
.brand { max-width: 30%; margin-right: 18px; text-overflow: ellipsis; }
.brand a { color: inherit; outline-offset: -2px; }
.tabs { display: flex; align-self: stretch; margin: 0 auto -1px 0; font-size: 14px; }
.tabs a[href] { display: flex; align-items: center; padding: 9px 12px; border-bottom: 2px solid transparent; color: var(--soft); text-decoration: none; outline-offset: -4px; }
.tabs a[href]:hover, .tabs a[aria-current] { color: var(--text); }
.tabs a[aria-current] { border-color: var(--accent); }
@media (max-width: 700px) {
  .brand { flex: 1 1 0; max-width: none; margin-right: 0; line-height: 48px; }
  .tabs { order: 1; flex-basis: 100%; }
  .tabs a[href] { flex: 1; justify-content: center; padding-inline: 0; }
}
header > .soft { margin: 6px 0 0; }
.trail { font-size: clamp(17px, 2.4vw, 22px); }
.trail a { color: var(--soft); font-weight: 400; }
.trail i { margin: 0 0.3em; color: var(--soft); font-style: normal; font-weight: 300; }
.keys { float: right; }
@media (pointer: coarse), (max-width: 700px) { .keys { display: none; } }
kbd { padding: 0 5px; border: 1px solid var(--line); border-radius: 4px; background: var(--card); font: 11px var(--mono); }
kbd:not(:first-child) { margin-left: 4px; }
.problem, #ended { padding: 8px 14px; border: 1px solid var(--line); border-left: 3px solid var(--bad); border-radius: 8px; background: var(--card); font-size: 13px; }
#ended { position: fixed; right: 14px; bottom: 0; margin-left: 14px; color: var(--text); }
`;

const FORM = `
form { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; margin: 0 0 16px; }
form :is(input, select) { height: 40px; border-radius: 9px; }
header + form, header + main > .rows { margin-top: 16px; }
form input { flex: 1 1 340px; min-width: 0; padding: 0 14px; font-size: 16px; }
form input:focus-visible { outline-offset: -1px; }
form select { flex: 0 1 132px; min-width: 0; padding: 0 8px; color: var(--soft); text-overflow: ellipsis; }
form select:has(:checked:not([value=''])) { border-color: var(--accent); color: var(--accent); }
form option { color: var(--text); }
@media (max-width: 700px) { form select { flex: 1 1 100px; height: 36px; padding: 0 4px; } }
.chip { padding: 1px 10px; border-radius: 12px; background: var(--accent-wash); color: var(--accent); font-size: 12.5px; }
[aria-busy] main { opacity: 0.55; transition: opacity 0.2s 0.25s; }
`;

const LISTS = `
#results .count { margin: 0 0 8px; color: var(--soft); font-size: 13px; }
#results section > h2 { margin: 18px 0 6px; font-size: 13px; }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(380px, 100%), 1fr)); gap: 0 20px; margin-top: -10px; }
.rows { overflow: hidden; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
a.row[href] { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 1px 16px; padding: 8px 14px; color: inherit; font-size: 14px; text-decoration: none; outline-offset: -2px; scroll-margin: 40px; }
.row + .row { border-top: 1px solid var(--line); }
.row:hover { background: var(--well); }
.row:focus-visible { border-radius: 9px; background: var(--accent-wash); }
.row b { font-weight: 500; }
.row :is(b, small) { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.row :is(small, .aside) { color: var(--soft); font-size: 12.5px; }
.row .aside { display: flex; align-items: center; gap: 10px; white-space: nowrap; font-variant-numeric: tabular-nums; }
.row :is(small, .excerpt) { grid-column: 1 / -1; }
.row .excerpt { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 3; margin: 2px 0; overflow: hidden; font-size: 13px; }
.row mark { padding: 0 2px; border-radius: 3px; background: light-dark(#fdeeb3, #5a4a14); color: inherit; }
a.row[href]:has(.leaf, .folder) { padding-block: 5px; }
.row .leaf { font-weight: 400; }
.row .folder { color: var(--accent); }
@media (max-width: 700px) { .row b { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; white-space: normal; } .row .aside { align-self: start; line-height: 22px; } }
.running { color: var(--good); }
.running::before { content: ''; display: inline-block; width: 7px; height: 7px; margin: 0 6px 1px 0; border-radius: 50%; background: currentColor; }
.more { display: block; margin-top: 12px; padding: 8px; border: 1px solid var(--line); border-radius: 9px; text-align: center; font-size: 13px; }
.blank { display: grid; justify-items: center; gap: 8px; flex: 1; padding: 64px 0; color: var(--soft); font-size: 14px; text-align: center; }
.blank > * { max-width: 44em; margin: 0; }
.blank h2 { color: var(--text); font-size: 17px; }
.blank dl { display: grid; grid-template-columns: max-content auto; gap: 6px 14px; margin-top: 8px; text-align: left; }
.blank dd { margin: 0; }
.blank code { padding: 2px 6px; border-radius: 5px; background: var(--well); color: var(--text); }
.blank .ways { display: flex; flex-wrap: wrap; justify-content: center; gap: 4px 20px; margin-top: 8px; }
`;

export const FRAME_STYLE = BAR + FORM + LISTS;
