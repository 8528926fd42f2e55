/**
 * Opens and closes steps in bulk, and marks the turn in view among the contents. When a served page is refreshed, it
 * offers the way to what has arrived out of sight.
 */
export const SESSION_SCRIPT = `
function offerToggle(id, selector, whenOpen) {
  const button = document.getElementById(id);
  const whenClosed = button.textContent;
  const offer = () => (button.hidden = !document.querySelector(selector));
  offer();
  document.addEventListener('refreshed', offer);
  button.addEventListener('click', () => {
    const open = button.textContent === whenClosed;
    for (const step of all(selector)) step.open = open;
    button.textContent = open ? whenOpen : whenClosed;
  });
}
offerToggle('edits', '.step:has(.diff)', 'Hide edits');
offerToggle('expand', '.step', 'Collapse all');

const wide = matchMedia('(min-width: 900px)');
const fit = () => all('.contents details').forEach((details) => (details.open = wide.matches));
wide.addEventListener('change', fit);

const turnsInView = new IntersectionObserver((sightings) => {
  const id = sightings.findLast(({ isIntersecting }) => isIntersecting)?.target.id;
  const link = id && all('.contents a').find(({ hash }) => hash === '#' + id);
  if (!link) return;
  const contents = link.closest('.contents');
  contents.querySelector('[aria-current]')?.removeAttribute('aria-current');
  link.setAttribute('aria-current', 'true');
  contents.scrollTop = link.offsetTop - contents.clientHeight / 2;
}, { rootMargin: '-14% 0px -85% 0px' });
const followTurns = () => all('main > section').forEach((turn) => turnsInView.observe(turn));
fit();
followTurns();

const lastTurn = () => all('main > section').at(-1);
const latest = Object.assign(document.createElement('a'), { id: 'latest', text: 'New turn ↓' });
const arrivals = new IntersectionObserver(([{ isIntersecting, target }]) => {
  if (!isIntersecting) return document.body.append(Object.assign(latest, { href: '#' + target.id }));
  latest.remove();
  arrivals.disconnect();
});
let known = lastTurn();
document.addEventListener('refreshed', () => {
  followTurns();
  if (known === lastTurn()) return;
  arrivals.disconnect();
  arrivals.observe((known = lastTurn()));
});
`;
