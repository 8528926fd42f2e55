import { DIFF_STYLE } from '../../../pages/diff.ts';

const FRAME = `
.facts { display: flex; flex-wrap: wrap; gap: 2px 22px; margin: 12px 0 0; font-size: 13px; }
.facts div { display: flex; gap: 7px; }
.facts dt { flex: none; color: var(--soft); }
.facts dd { margin: 0; }
.facts.lists { flex-direction: column; flex-wrap: nowrap; margin-top: 2px; }
.facts details, .facts summary { display: inline; }
.facts summary { color: var(--soft); cursor: pointer; text-decoration: underline dotted; }
.facts [open] summary { display: none; }
.facts ::details-content { display: contents; }
.facts [open]::details-content { content-visibility: visible; }
.facts :not([open])::details-content { display: none; }
main { flex: 1; min-width: 0; }
.pager { display: block; margin: 10px 0; padding: 8px; border: 1px dashed var(--line); border-radius: 8px; text-align: center; font-size: 13px; }
#latest { position: fixed; bottom: 18px; left: 50%; translate: -50%; padding: 6px 16px; border-radius: 20px; background: var(--accent); color: var(--page); font-size: 13px; box-shadow: 0 4px 16px #0003; }

.contents { font-size: 13px; }
.contents summary { padding: 6px 8px; color: var(--soft); cursor: pointer; }
.contents a[href] { display: flex; gap: 9px; padding: 5px 8px; border-radius: 7px; color: var(--soft); text-decoration: none; line-height: 1.4; outline-offset: -2px; }
.contents a b { flex: none; min-width: 1.3em; text-align: right; font-weight: 500; font-variant-numeric: tabular-nums; }
.contents a span { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden; }
.contents a[href]:hover { background: var(--well); color: var(--text); text-decoration: none; }
.contents a[aria-current] { background: var(--accent-wash); color: var(--accent); }
@media (min-width: 900px) {
  .columns { display: flex; align-items: flex-start; gap: 32px; }
  .contents { position: sticky; top: var(--bar, 0px); flex: none; width: 236px; max-height: calc(100vh - var(--bar, 0px)); padding: 10px 0; overflow-y: auto; scrollbar-width: thin; }
}

section { padding-bottom: 22px; }
section > h2 { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 10px; margin: 0; padding: 16px 0 8px; font-size: 13px; font-weight: 400; }
section > h2 > :first-child { color: var(--text); font-weight: 600; }
section:target > h2 > :first-child { color: var(--accent); }
section > h2 > .soft { margin-right: auto; }
section > h2 :is(.plus, .minus) { margin-left: 6px; }
.changed { margin: 14px 0; overflow: hidden; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.changed .diff pre { max-height: none; }
.changed .file :is(.plus, .minus) { margin-left: 8px; font-weight: 400; }
.ways { display: flex; flex-wrap: wrap; gap: 4px 18px; margin: 0 0 12px; font-size: 13px; }
.ways > :first-child { margin-right: auto; }
header:has(.ways) { margin-bottom: 16px; }
header:has(.ways) + main .prompt.long:not(:has(:checked)) p { max-height: 5em; }
.prompt { margin-bottom: 14px; padding: 11px 16px; border-left: 3px solid var(--accent); border-radius: 4px 10px 10px 4px; background: var(--accent-wash); }
.prompt p { margin: 0; white-space: pre-wrap; tab-size: 4; }
.prompt.long:not(:has(:checked)) p { max-height: 14em; overflow: hidden; mask-image: linear-gradient(#000 70%, transparent); }
.prompt label { display: block; margin-top: 6px; color: var(--accent); font-size: 13px; cursor: pointer; }
.prompt input { margin: 0 3px 0 0; vertical-align: -2px; }
.remark { display: flex; align-items: center; gap: 12px; margin: 14px 0; color: var(--soft); font-size: 12.5px; }
.remark::before, .remark::after { content: ''; flex: 1 0 16px; border-top: 1px dashed var(--line); }
`;

const PROSE = `
.prose { margin: 12px 0; }
.prose :is(p, ul, ol, pre, table, blockquote) { margin: 9px 0; }
.prose :is(ul, ol) { padding-left: 24px; }
.prose li > :is(ul, ol) { margin: 2px 0; }
.prose :is(h3, h4, h5, h6) { margin: 18px 0 6px; font-size: 1em; }
.prose :is(h3, h4) { font-size: 1.1em; }
.prose > :first-child { margin-top: 0; }
.prose > :last-child { margin-bottom: 0; }
.prose code { padding: 1px 5px; border-radius: 5px; background: var(--well); }
.prose pre { padding: 10px 14px; border-radius: 8px; background: var(--well); overflow-x: auto; }
.prose pre code { padding: 0; }
.prose blockquote { padding-left: 14px; border-left: 3px solid var(--line); color: var(--soft); }
.prose hr { border: 0; border-top: 1px solid var(--line); margin: 16px 0; }
.prose table { display: block; overflow-x: auto; border-collapse: collapse; font-size: 13.5px; overflow-wrap: normal; }
.prose :is(th, td) { padding: 5px 12px; border: 1px solid var(--line); text-align: left; }
.prose th { background: var(--well); }
.prose .right { text-align: right; }
.prose .center { text-align: center; }
.prose a:not([href]) { color: inherit; text-decoration: underline dotted var(--soft); }
`;

const STEPS = `
.step { --hue: var(--soft); border: 1px solid var(--line); border-radius: 8px; background: var(--card); overflow: hidden; font-size: 13px; }
.step + .step { border-top: 0; border-top-left-radius: 0; border-top-right-radius: 0; }
.step:has(+ .step) { border-bottom-left-radius: 0; border-bottom-right-radius: 0; }
.step.shell { --hue: light-dark(#7a45bd, #c4a3f7); }
.step.read { --hue: light-dark(#106f84, #6cc6da); }
.step.edit, .step.changes { --hue: light-dark(#965a00, #ebb45c); }
.step.other { --hue: var(--text); }
.step.failed { --hue: var(--bad); }
.step > summary { display: flex; align-items: center; gap: 9px; padding: 5px 12px; cursor: pointer; list-style: none; white-space: nowrap; outline-offset: -2px; }
.step > summary::-webkit-details-marker { display: none; }
.step > summary:hover { background: var(--well); }
.step > summary::before { content: ''; flex: none; width: 5px; height: 5px; border: solid var(--soft); border-width: 0 1.5px 1.5px 0; rotate: -45deg; }
.step[open] > summary::before { rotate: 45deg; }
.step > summary b { flex: none; min-width: 2.6em; max-width: 50%; overflow: hidden; text-overflow: ellipsis; color: var(--hue); font-weight: 600; }
.subject { flex: 1; min-width: 0; overflow: hidden; text-overflow: ellipsis; color: var(--soft); font: 12px/1.6 var(--mono); }
.aside > summary b, .aside > summary .subject { font: italic 400 13px/1.55 var(--sans); }
.count { padding: 0 8px; border-radius: 9px; background: var(--accent-wash); color: var(--accent); font-size: 12px; }
.body { content-visibility: auto; contain-intrinsic-height: auto 240px; }
.body > * { margin: 0; padding: 8px 12px; border-top: 1px solid var(--line); }
.aside > .body > .prose { color: var(--soft); }
.edit > .body > .output { padding-block: 4px; background: none; color: var(--soft); font-size: 11.5px; }
.body > pre, .input dd { max-height: 30em; overflow: auto; white-space: pre-wrap; }
.command::before { content: '$ '; color: var(--soft); }
.output { background: var(--well); }
.failed > .body > .output { box-shadow: inset 3px 0 var(--bad); }
.input { display: grid; grid-template-columns: fit-content(35%) minmax(0, 1fr); gap: 2px 14px; font: 12px/1.6 var(--mono); }
.input dt { color: var(--soft); }
.input dd { margin: 0; }
@media (max-width: 600px) { .input { display: block; } }
.body > .subagent { padding: 12px 12px 12px 18px; background: var(--page); box-shadow: inset 3px 0 var(--accent); font-size: 14px; }
.body > .diff { padding: 0; }
`;

const PRINT = `
@media print {
  .contents, .prompt label { display: none; }
  .body > pre, .input dd, .diff pre, .prompt p { max-height: none !important; mask-image: none !important; }
}
`;

export const SESSION_STYLE = FRAME + PROSE + STEPS + DIFF_STYLE + PRINT;
