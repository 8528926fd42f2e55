export const REVIEW_STYLE = `
h2 { margin: 28px 0 8px; font-size: 16px; }
p { margin: 4px 0; }
blockquote { margin: 0; padding: 10px 14px; border-radius: 8px; background: var(--accent-wash); white-space: pre-wrap; }
summary { padding: 3px 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; cursor: pointer; outline-offset: -2px; }
summary::marker { color: var(--soft); font-size: 10px; }
summary b { margin-right: 6px; }
main { font-size: 14px; }
.jumps { display: flex; flex-wrap: wrap; gap: 2px 18px; margin-top: 14px; font-size: 13px; }
summary b, p b { color: var(--soft); font: 12.5px var(--mono); }
summary i, .failed { color: var(--bad); font-style: normal; font-weight: 600; }
.passed { color: var(--good); font-weight: 600; }
.unknown, details dt { color: var(--soft); font-size: 13px; }
summary + dl { margin: 2px 0 10px; }
summary + dl dd { margin: 0 0 6px; white-space: pre-wrap; }
.session { margin: 0 0 12px; }
details > :not(summary) { padding-left: 16px; }
article { margin: 14px 0; overflow: hidden; border: 1px solid var(--line); border-radius: 10px; background: var(--card); content-visibility: auto; contain-intrinsic-height: auto 600px; }
h3 { margin: 0; padding: 7px 12px; background: var(--well); font: 600 12.5px/1.6 var(--mono); }
.pair { border-top: 1px solid var(--line); }
.pair .diff pre { max-height: none; }
article > p, aside { padding: 6px 12px; font-size: 13px; }
aside dl { max-height: 17em; overflow-y: auto; scrollbar-width: thin; }
aside details[open] summary span { display: none; }
@media (max-width: 700px) { summary { white-space: normal; } }
@media (min-width: 900px) {
  .pair { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 1fr); }
  aside { border-left: 1px solid var(--line); }
}
`;
