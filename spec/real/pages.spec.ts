import { pathToFileURL } from 'node:url';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CONTROL, HOSTILE, ordinarySession, sessionOf, TRICKS } from '../pages/support.ts';
import { prompt, session, stamped, store, usage } from '../stats/support.ts';
import { launchChromium } from '../support/browse.ts';
import { sandbox } from '../support/sandbox.ts';

const WIDE = { width: 1280, height: 400 };
const NARROW = { width: 360, height: 640 };

let browser;
let project;

test.before(async () => {
  browser = await launchChromium();

  project = sandbox();
  const fillers = Array.from({ length: 30 }, (_, n) => {
    const events = [prompt(`Chore ${n}`, { git: { branch: n % 2 ? 'odd' : 'even' } }), ...Array(n + 1).fill(usage())];
    return session(`chore-${n}`, stamped(events, `2026-01-${String(30 - n).padStart(2, '0')}`));
  });
  await store(project, ordinarySession(), sessionOf(HOSTILE), ...fillers);
  await project.json('agent', 'report', '-o', 'report.html');
  for (const id of ['ordinary', 'hostile']) await project.json('agent', 'session', 'export', id, '-o', `${id}.html`);
});

test.after(async () => {
  await browser?.close();
  project?.[Symbol.dispose]();
});

/** Opens a page with no network. Closing it checks that it asked for nothing else and logged no error. */
async function open(file, options) {
  const page = await browser.newPage({ viewport: WIDE, offline: true, ...options });
  const url = pathToFileURL(project.path(file)).href;
  const incidents = [];
  page.on('request', (request) => request.url() === url || incidents.push(request.url()));
  page.on('console', (message) => incidents.push(message.text()));
  page.on('pageerror', (error) => incidents.push(error.message));
  await page.goto(url);
  const close = async () => {
    await page.close();
    assert.equal(incidents, []);
  };
  return Object.assign(page, { incidents, [Symbol.asyncDispose]: close });
}

const styleOf = (locator, name) => locator.evaluate((element, key) => getComputedStyle(element)[key], name);
const titles = async (page) => (await page.locator('#sessions b:visible').allTextContents()).map((text) => text.trim());

test('a session shows rendered replies, folded calls, nested subagents and coloured diffs', async () => {
  await using page = await open('ordinary.html');
  assert.is(await page.locator('.prose h3').innerText(), 'Done');
  assert.is(await styleOf(page.locator('.prose td'), 'textAlign'), 'right');
  assert.is(await page.locator('.prose a').getAttribute('href'), 'https://example.invalid/guide');

  const nested = page.locator('.subagent summary', { hasText: 'grep -rl upload src' });
  assert.not.ok(await nested.isVisible());
  await page.locator('summary', { hasText: 'Find the uploader' }).click();
  await nested.click();
  await page.locator('.subagent .output').waitFor();
  assert.is(await page.locator('strong', { hasText: 'upload.ts' }).count(), 1);

  await page.getByRole('button', { name: 'Show edits' }).click();
  await page.locator('ins').scrollIntoViewIfNeeded();
  assert.equal(await page.locator('mark').allTextContents(), ['1', '3']);
  const [added, removed] = await Promise.all(
    ['ins', 'del'].map((tag) => styleOf(page.locator(tag), 'backgroundColor')),
  );
  assert.is.not(added, removed);
  assert.not.ok(await page.getByText('1 failing').isVisible());
});

test('a link leads to its turn', async () => {
  await using page = await open('ordinary.html');
  await page.locator('nav a', { hasText: 'Run the tests' }).click();
  assert.match(page.url(), /#turn-2$/);
  const { y } = await page.locator(':target .prompt').boundingBox();
  assert.ok(y >= 0 && y < WIDE.height);
});

test('the report charts the work, and its table filters, sorts and extends', async () => {
  await using page = await open('report.html');
  await page.locator('.chart g').first().hover();
  assert.match(await page.locator('#tip').innerText(), /^1 Jan 2026\n\$0\.5[23]/);
  assert.match(await page.locator('.paths').innerText(), 'src/upload.ts');

  assert.is((await titles(page)).length, 25);
  await page.getByRole('button', { name: 'Show more' }).click();
  assert.is((await titles(page)).length, 32);
  await page.getByRole('searchbox').fill('ODD chore-2');
  assert.is(await page.locator('#matches').innerText(), '5 of 32');
  await page.getByRole('button', { name: 'Cost' }).click();
  assert.equal(await titles(page), ['Chore 29', 'Chore 27', 'Chore 25', 'Chore 23', 'Chore 21']);
});

for (const file of ['hostile.html', 'report.html']) {
  test(`captured HTML, script and escapes stay text in ${file}`, async () => {
    await using page = await open(file);
    if (file === 'hostile.html') await page.getByRole('button', { name: 'Expand all' }).click();
    const text = await page.locator('main').textContent();
    for (const trick of TRICKS.slice(0, 4)) assert.ok(text.includes(trick), trick);
    assert.not.match(text, CONTROL);
    assert.is(await page.evaluate(() => window.ran), undefined);
    assert.is(await page.locator('script, h1').count(), 2);
    assert.is(await page.locator('img, iframe, [onload], [href]:not([href^="#"], [href^="https:"])').count(), 0);
  });

  test(`the policy of ${file} stops a script that got in`, async () => {
    await using page = await open(file);
    await page.evaluate(() => {
      document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    });
    assert.is(await page.evaluate(() => window.ran), undefined);
    assert.match(page.incidents.pop(), 'Content Security Policy');
  });

  test(`${file} fits a phone, and follows the theme until told otherwise`, async () => {
    await using page = await open(file, { viewport: NARROW, colorScheme: 'dark' });
    assert.is(await page.evaluate(() => document.documentElement.scrollWidth), NARROW.width);
    const brightness = async () => Number(/\d+/.exec(await styleOf(page.locator('body'), 'backgroundColor'))[0]);
    assert.ok((await brightness()) < 50);
    await page.getByRole('button', { name: 'Light' }).click();
    assert.ok((await brightness()) > 200);
  });
}

test.run();
