/** What every page looks like. Each colour is a pair, so the theme is only a matter of `color-scheme`. */
export const THEME_STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#fbfbfa, #111316);
  --card: light-dark(#ffffff, #181b1f);
  --well: light-dark(#f3f4f3, #20242a);
  --line: light-dark(#e2e4e3, #2d323a);
  --text: light-dark(#1c2024, #e4e7eb);
  --soft: light-dark(#5d666f, #98a1ac);
  --accent: light-dark(#3159c9, #8aabff);
  --accent-wash: light-dark(#eef2fd, #1a2338);
  --good: light-dark(#17753a, #62cf89);
  --bad: light-dark(#bd2c33, #ff8e8e);
  --sans: Inter, system-ui, -apple-system, 'Segoe UI', sans-serif;
  --mono: ui-monospace, 'SF Mono', 'Cascadia Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
:root.light { color-scheme: light; }
:root.dark { color-scheme: dark; }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  max-width: 1200px; margin: 0 auto; padding: 0 clamp(14px, 3vw, 32px);
  background: var(--page); color: var(--text); overflow-wrap: anywhere;
  font: 15px/1.55 var(--sans); -webkit-text-size-adjust: 100%;
}
a { color: var(--accent); text-decoration: none; }
a[href]:hover, .prose a { text-decoration: underline; text-underline-offset: 2px; }
.soft { color: var(--soft); font-size: 13px; }
.plus, .minus { font-size: 12px; font-variant-numeric: tabular-nums; }
.plus { color: var(--good); }
.minus { color: var(--bad); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
h1 { margin: 0; font-size: clamp(20px, 3vw, 26px); line-height: 1.25; letter-spacing: -0.015em; }
code, pre { font: 12.5px/1.55 var(--mono); tab-size: 4; }
button, input, select {
  padding: 5px 11px; border: 1px solid var(--line); border-radius: 7px;
  background: var(--card); color: inherit; font: inherit; font-size: 13px;
}
button { cursor: pointer; white-space: nowrap; }
button:hover { background: var(--well); }
.bar { display: flex; align-items: center; gap: 6px; min-height: 60px; margin-bottom: 10px; }
.brand { margin-right: auto; overflow: hidden; color: var(--soft); white-space: nowrap; }
.brand b { color: var(--accent); letter-spacing: -0.01em; }
.tiles { display: flex; flex-wrap: wrap; gap: 10px; margin: 20px 0; }
.tiles div { flex: 1 1 130px; padding: 11px 16px; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.tiles dt { color: var(--soft); font-size: 12.5px; }
.tiles dd { margin: 0; font-size: 23px; font-weight: 600; letter-spacing: -0.02em; white-space: nowrap; }
.tiles .note { color: var(--soft); font-size: 12.5px; font-weight: 400; letter-spacing: 0; white-space: normal; }
footer { margin-top: 40px; padding: 16px 0 32px; border-top: 1px solid var(--line); color: var(--soft); font-size: 12.5px; }
@media print { :root, :root.dark { color-scheme: light; } .bar button, input { display: none; } }
`;

/** Controls are hidden until their script runs, so that a page reads well without it. */
export const THEME_SCRIPT = `
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const themeButton = document.getElementById('theme');
const chosenTheme = document.documentElement.className;
let isDark = chosenTheme ? chosenTheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
const nameTheme = () => (themeButton.textContent = isDark ? 'Light' : 'Dark');
themeButton.addEventListener('click', () => {
  isDark = !isDark;
  document.documentElement.className = isDark ? 'dark' : 'light';
  nameTheme();
});
nameTheme();
themeButton.hidden = false;
`;
