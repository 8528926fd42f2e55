/** Opens and closes steps in bulk, and marks the turn in view among the contents. */
export const SESSION_SCRIPT = `
function offerToggle(id, selector, whenOpen) {
  const button = document.getElementById(id);
  const whenClosed = button.textContent;
  button.hidden = !document.querySelector(selector);
  button.addEventListener('click', () => {
    const open = button.textContent === whenClosed;
    for (const step of all(selector)) step.open = open;
    button.textContent = open ? whenOpen : whenClosed;
  });
}
offerToggle('edits', '.step:has(.diff)', 'Hide edits');
offerToggle('expand', '.step', 'Collapse all');

const contents = document.querySelector('nav');
if (contents) {
  const wide = matchMedia('(min-width: 900px)');
  const fit = () => (contents.firstElementChild.open = wide.matches);
  wide.addEventListener('change', fit);
  fit();

  const links = new Map(all('a', contents).map((link) => [link.hash.slice(1), link]));
  const follow = (sightings) => {
    const link = links.get(sightings.findLast(({ isIntersecting }) => isIntersecting)?.target.id);
    if (!link) return;
    contents.querySelector('[aria-current]')?.removeAttribute('aria-current');
    link.setAttribute('aria-current', 'true');
    contents.scrollTop = link.offsetTop - contents.clientHeight / 2;
  };
  const observer = new IntersectionObserver(follow, { rootMargin: '-5% 0px -94% 0px' });
  for (const turn of all('main > section')) observer.observe(turn);
}
`;
