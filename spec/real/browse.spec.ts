import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { queueWork, REQUEST } from '../browse/support.ts';
import { ordinarySession } from '../pages/support.ts';
import { store } from '../stats/support.ts';
import { browse, launchChromium } from '../support/browse.ts';
import { eventually, sandbox } from '../support/sandbox.ts';

let browser, project, server, session;

test.before(async () => {
  project = sandbox();
  await store(project, ordinarySession());
  ({ session } = await queueWork(project));
  [browser, server] = await Promise.all([launchChromium(), browse(project)]);
});

test.after(async () => {
  await browser?.close();
  await server?.stop();
  project?.[Symbol.dispose]();
});

/** Closing the page checks that it asked for nothing outside the server's folder, and logged no error. */
async function open(address, options) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 400 }, ...options });
  const incidents = [];
  page.on('request', (request) => request.url().startsWith(server.url) || incidents.push(request.url()));
  page.on('console', (message) => incidents.push(message.text()));
  page.on('pageerror', (error) => incidents.push(error.message));
  await page.goto(server.url + address);
  const close = async () => {
    await page.close();
    assert.equal(incidents, []);
  };
  return Object.assign(page, { incidents, [Symbol.asyncDispose]: close });
}

const rowCount = (page, count) =>
  eventually(async () => (await page.locator('.row').count()) === count, `${count} rows`);

test('by keyboard: search, open a turn, follow it to its diff, and go back', async () => {
  await using page = await open('');
  await page.keyboard.press('/');
  await page.keyboard.type('redi');
  await page.locator('.row mark', { hasText: 'Redis' }).waitFor();
  await page.waitForURL(/\?q=redi$/);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  assert.is(await page.locator(':target .prompt').innerText(), REQUEST);

  await page.locator(':target h2 code').waitFor();
  for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await page.locator('.changed ins', { hasText: 'export function enqueue' }).waitFor();

  await page.goBack();
  const { y } = await page.locator(':target .prompt').boundingBox();
  assert.ok(y > 0 && y < 400);
  await page.goBack();
  await rowCount(page, 1);
  assert.is(await page.getByRole('searchbox').inputValue(), 'redi');
  await page.goBack();
  await rowCount(page, 2);
});

test('a filter narrows the list, a bar leads to its sessions, and a line to its turn', async () => {
  await using page = await open('');
  await page.getByLabel('branch').selectOption('retry');
  await rowCount(page, 1);
  await page.getByRole('link', { name: 'Report' }).click();
  await page.locator('.tiles', { hasText: 'Lines by agents80%' }).waitFor();
  await page.locator('.chart a').first().click();
  await page.waitForURL(/since=/);
  assert.equal(await page.locator('.row b').allTextContents(), ['Retry failed uploads']);

  await page.getByRole('link', { name: 'Files' }).click();
  await page.getByPlaceholder('Find a file').fill('queue');
  await page.getByRole('link', { name: 'src/queue.js' }).click();
  await page.getByRole('link', { name: REQUEST }).click();
  assert.is(await page.locator(':target .prompt').innerText(), REQUEST);
});

test('a turn arrives while it runs, and the reader keeps their place', async () => {
  await using page = await open('session?id=abc');
  await page.locator('.facts.lists code').waitFor();
  const step = page.locator('.step.edit');
  await step.locator('summary').click();
  await page.evaluate(() => scrollTo(0, 250));
  const place = () => page.evaluate(() => [scrollY, document.activeElement.textContent]);
  const before = await place();

  await session.prompt('Now drain the queue at shutdown');
  await session.shell('echo draining');
  await page.locator('#turn-3 .step', { hasText: 'echo draining' }).waitFor();
  await session.stop('It drains now.');
  await page.getByText('It drains now.').waitFor();
  assert.equal(await place(), before);
  assert.ok(await step.evaluate(({ open }) => open));

  await page.getByRole('link', { name: 'New turn' }).click();
  await page.locator('#latest').waitFor({ state: 'detached' });
  await page.keyboard.press('k');
  assert.match((await place())[1], /^Turn [12]$/);
});

test('every view fits a phone, and the chosen theme stays', async () => {
  await using page = await open('', { viewport: { width: 360, height: 640 }, colorScheme: 'light' });
  await page.getByRole('button', { name: 'Dark' }).click();
  const views = ['?q=queue', 'session?id=abc', 'diff?id=abc&turn=2', 'files', 'file?path=src/queue.js', 'branches'];
  for (const address of [...views, 'review', 'commit', 'report']) {
    await page.goto(server.url + address);
    const found = await page.evaluate(() => [
      document.body.scrollWidth <= 360,
      getComputedStyle(document.body).colorScheme,
    ]);
    assert.equal(found, [true, 'dark'], address);
  }
});

test('a browser without the secret, or with another host name, is refused', async () => {
  const page = await browser.newPage();
  for (const address of [new URL('/', server.url).href, server.url.replace('127.0.0.1', 'localhost')]) {
    assert.is((await page.goto(address)).status(), 403);
  }
  await page.close();
});

test('a page says when the server has ended', async () => {
  await using page = await open('');
  await server.stop();
  await page.getByRole('alert').waitFor();
  page.incidents.length = 0;
  await page.goto('about:blank');
});

test.run();
