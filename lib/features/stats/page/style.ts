export const REPORT_STYLE = `
.hue-0 { --hue: light-dark(#4470dd, #6f96f5); }
.hue-1 { --hue: light-dark(#e6952b, #f0ad4e); }
.hue-2 { --hue: light-dark(#23a08a, #45c4ad); }
.hue-3 { --hue: light-dark(#cf5390, #e87fb3); }
.hue-4 { --hue: light-dark(#8a62d0, #b092ee); }
.hue-5 { --hue: light-dark(#8a939c, #7d8792); }
.scope { margin: 4px 0 0; color: var(--soft); }
.part { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 12px; margin: 24px 0 10px; font-size: 16px; }
.cards + .part { margin-top: 40px; }
.part span { color: var(--soft); font-size: 13px; font-weight: 400; }
.tiles { margin: 0 0 10px; }
.cards { display: flex; flex-wrap: wrap; gap: 10px; }
.card { flex: 1 1 420px; min-width: 0; padding: 14px 16px; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.card.wide { flex-basis: 100%; }
.card h2 { margin: 0 0 10px; font-size: 14px; }
.empty { margin: 8px 0 0; color: var(--soft); font-size: 12.5px; }

.chart { display: block; width: calc(100% - 48px); height: 160px; margin: 18px 4px 28px 44px; overflow: visible; }
.wide .chart { height: 200px; }
.chart line { stroke: var(--line); }
.chart rect { fill: var(--hue); }
.chart .idle { fill: var(--well); }
.chart .reach { fill: transparent; }
.chart g:hover .reach { fill: var(--soft); opacity: 0.14; }
.chart text { fill: var(--soft); font-size: 11px; }
.chart .value { text-anchor: end; }
.chart .label { text-anchor: middle; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; margin: 0; padding: 0; list-style: none; color: var(--soft); font-size: 12.5px; }
.legend b { color: var(--text); font-weight: 500; }
.legend li::before { content: ''; display: inline-block; width: 9px; height: 9px; margin-right: 6px; border-radius: 3px; background: var(--hue); }
#tip {
  position: fixed; max-width: calc(100vw - 8px); padding: 7px 11px; border: 1px solid var(--line); border-radius: 8px;
  background: var(--card); box-shadow: 0 4px 16px #0003; font-size: 12.5px; white-space: pre; pointer-events: none;
}
#tip::first-line { font-weight: 600; }

table { width: 100%; border-collapse: collapse; font-size: 13px; }
th { color: var(--soft); font-size: 12px; font-weight: 400; }
th, td { padding: 4px 0 4px 16px; text-align: right; white-space: nowrap; }
td + td { font-variant-numeric: tabular-nums; }
:is(th, td):first-child { width: 100%; max-width: 0; padding-left: 0; text-align: left; }
.ranking td:first-child { position: relative; }
.ranking svg { position: absolute; top: 2px; left: 0; width: 100%; height: calc(100% - 4px); fill: light-dark(#e3eafc, #222f4d); }
.ranking span { display: block; position: relative; padding: 0 8px; overflow: hidden; text-overflow: ellipsis; }
.ranking a { display: block; position: relative; color: inherit; }
.paths .ranking span { direction: rtl; }

.controls { display: flex; align-items: center; gap: 14px; margin-bottom: 8px; }
.controls input { flex: 1; min-width: 0; padding: 7px 11px; background: var(--page); }
.controls output { color: var(--soft); font-size: 12.5px; white-space: nowrap; }
#sessions th button { padding: 2px 0; border: 0; background: none; font-size: inherit; }
#sessions th[aria-sort] { color: var(--text); }
#sessions th[aria-sort='descending'] button::after { content: ' ↓'; }
#sessions th[aria-sort='ascending'] button::after { content: ' ↑'; }
#sessions td { padding-block: 7px; border-top: 1px solid var(--line); }
#sessions :is(b, small) { display: block; overflow: hidden; text-overflow: ellipsis; }
#sessions b { font-weight: 500; }
#sessions small { color: var(--soft); font-size: 12px; }
#sessions code { margin-right: 4px; color: var(--accent); font-size: 11.5px; user-select: all; }
#more { display: block; width: 100%; margin-top: 8px; }
@media (max-width: 700px) {
  .chart .spare, #sessions tr > :is(:nth-child(3), :nth-child(4), :nth-child(5)), .ranking tr > :nth-child(2) { display: none; }
  #sessions td:nth-child(2) { min-width: 8em; white-space: normal; overflow-wrap: normal; color: var(--soft); font-size: 12px; }
  #sessions b { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; white-space: normal; }
  th, td { padding-left: 10px; }
}
`;
