/** A page sends the version that it shows, and gets nothing if there is no other. */
export const VERSION_HEADER = 'libra-version';

const POLL_MS = 1000;
const TYPING_MS = 120;

export const EARLY_SCRIPT = `document.documentElement.className = localStorage.theme ?? '';`;

const THEME = `
themeButton.addEventListener('click', () => (localStorage.theme = document.documentElement.className));
`;

/** Only what differs is touched, so the scroll position, the focus, a selection and what is unfolded all stay. */
const PATCH = `
const READERS_OWN = ['open', 'aria-current'];
function patch(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.nodeType !== Node.ELEMENT_NODE) return void (shown.data = fresh.data);
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (READERS_OWN.includes(name) || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  const keyOf = (node) => node.nodeName + (node.id || node.classList?.[0] || '');
  const unused = new Map();
  for (const node of shown.childNodes) unused.set(keyOf(node), []);
  for (const node of [...shown.childNodes].reverse()) unused.get(keyOf(node)).push(node);
  const pairs = [...fresh.childNodes].map((node) => [unused.get(keyOf(node))?.pop(), node]);
  for (const node of [...unused.values()].flat()) node.remove();
  let next = shown.firstChild;
  for (const [old, node] of pairs) {
    if (old && old === next) next = next.nextSibling;
    else shown.insertBefore(old ?? node, next);
    if (old) patch(old, node);
  }
}
`;

const REFRESH = `
const view = document.getElementById('view');
const here = () => location.pathname + location.search;
let shownAddress = here();
let loading;

async function load(address, signal) {
  const isSame = address === shownAddress;
  const headers = isSame ? { '${VERSION_HEADER}': view.dataset.version || 'partial' } : {};
  view.ariaBusy = isSame ? null : 'true';
  const { status, html } = await fetch((isSame && view.dataset.source) || address, { headers, signal })
    .then(async (response) => ({ status: response.status, html: await response.text() }))
    .catch(() => ({}));
  if (signal.aborted) return;
  loading = undefined;
  const hasEnded = status === undefined || status === 403;
  document.getElementById('ended').hidden = !hasEnded;
  // A passing fault must not take away what is being read.
  if (hasEnded || !html || (isSame && status >= 500)) return;
  // A parsed document has this one's policy, which would complain of another page's style.
  const fresh = new DOMParser().parseFromString(html.replace(/<style>.*?<.style>/s, ''), 'text/html');
  patch(view, fresh.getElementById('view'));
  document.title = fresh.title;
  shownAddress = address;
  document.dispatchEvent(new Event('refreshed'));
}
function refresh() {
  loading?.abort();
  loading = new AbortController();
  return load(here(), loading.signal);
}
setInterval(() => document.hidden || loading || refresh(), ${POLL_MS});
if (!view.dataset.version) refresh();
addEventListener('popstate', () => here() === shownAddress || location.reload());
`;

/** A filter and the first letter of a search each make a step for Back; the further letters do not. */
const FORMS = `
let typing;
function show(form, isStep) {
  clearTimeout(typing);
  const fields = new URLSearchParams([...new FormData(form)].filter(([, value]) => value.trim()));
  const address = Object.assign(new URL(form.getAttribute('action'), location), { search: fields });
  if (address.search === location.search && here() === shownAddress) return;
  if (address.search !== location.search) history[isStep ? 'pushState' : 'replaceState'](null, '', address);
  return refresh();
}
document.addEventListener('input', ({ target }) => {
  if (!target.form) return;
  if (target.name !== 'q') return show(target.form, true);
  clearTimeout(typing);
  typing = setTimeout(() => show(target.form, !new URLSearchParams(location.search).has('q')), ${TYPING_MS});
});
document.addEventListener('submit', async (event) => {
  event.preventDefault();
  await show(event.target, false);
  document.querySelector('[data-stop]')?.focus();
});
document.addEventListener('click', (event) => {
  const link = event.target.closest('[data-in-place]');
  if (!link) return;
  event.preventDefault();
  history.replaceState(null, '', link.href);
  refresh();
});
`;

const KEYS = `
const searchBox = document.querySelector('[name=q]');
function move(step) {
  const stops = all('[data-stop]');
  const top = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || 0;
  const isBelowTop = (stop) => stop.getBoundingClientRect().top > top - 1;
  const isInView = (stop) => isBelowTop(stop) && stop.getBoundingClientRect().top < innerHeight;
  const at = stops.indexOf(document.activeElement);
  const below = stops.findIndex(isBelowTop);
  const from = at >= 0 && isInView(stops[at]) ? at : (below < 0 ? stops.length : below) - Number(step > 0);
  const target = stops[from + step] ?? (step < 0 && searchBox);
  if (!target) return;
  target.focus({ preventScroll: true });
  const heading = target.closest('h2');
  (heading ?? target).scrollIntoView({ block: heading ? 'start' : 'nearest' });
}
document.addEventListener('keydown', (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || target.matches('select')) return;
  const isInList = target === searchBox || target.matches('.row');
  const letters = target === searchBox ? {} : { j: 1, k: -1 };
  const step = { ...letters, ...(isInList && { ArrowDown: 1, ArrowUp: -1 }) }[key];
  if (step) move(step);
  else if (key !== '/' || target === searchBox) return;
  else if (searchBox) searchBox.select();
  else location.assign(document.querySelector('.tabs a').href + '#search');
  event.preventDefault();
});
if (location.hash === '#search') searchBox?.focus();
`;

export const FRAME_SCRIPT = THEME + PATCH + REFRESH + FORMS + KEYS;
