import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CONTROL, HOSTILE, ordinarySession, sessionOf } from '../pages/support.ts';
import { prompt, session as storedSession, store } from '../stats/support.ts';
import { browse } from '../support/browse.ts';
import { sandbox } from '../support/sandbox.ts';
import { ID, queueWork, REQUEST } from './support.ts';

const contentOf = (html) => /<div id="view".*<footer>/s.exec(html)[0];
const versionOf = (html) => /data-version="([^"]*)"/.exec(html)[1];
const linksIn = (html) => Array.from(html.matchAll(/href="\.\/([^"]*)"/g), ([, to]) => to.replaceAll('&amp;', '&'));

/** Every page that links lead to from the first, whole, by its address. */
async function crawl(server) {
  const pages = new Map();
  const addresses = new Set(['']);
  for (const address of addresses) {
    const page = await server.refresh(`./${address}`);
    pages.set(address, page);
    for (const next of linksIn(page.html)) addresses.add(next.replace(/#.*/, ''));
  }
  return pages;
}

test('links alone lead to every view, none is dead, and a line, a turn and a commit lead to each other', async () => {
  using project = sandbox();
  const { commit } = await queueWork(project);
  await using server = await browse(project);
  const pages = await crawl(server);
  assert.equal(
    [...pages].filter(([, { status }]) => status !== 200).map(([address]) => address),
    [],
  );
  const session = `id=claude-code/${ID}&turn=2`;
  const [turn, diff, file] = [`session?${session}`, `diff?${session}`, 'file?path=src/queue.js'];
  const today = new Date().toISOString().slice(0, 10);
  for (const [from, ...destinations] of [
    [file, `${turn}#turn-2`, `commit?id=${commit}`],
    [turn, diff, `commit?id=${commit}`, file],
    [diff, `${turn}#turn-2`, `commit?id=${commit}`, file],
    [`commit?id=${commit}`, `session?id=${ID}&turn=2#turn-2`, file],
    ['review?range=queue', `session?id=${ID}&turn=2#turn-2`, `commit?id=${commit}`, file],
    ['report', `?since=${today}&until=`, '?branch=queue', file],
  ]) {
    const links = linksIn(contentOf(pages.get(from).html));
    for (const to of destinations)
      assert.ok(
        links.some((link) => link.startsWith(to)),
        `${from} leads to ${to}`,
      );
  }
  assert.match(pages.get(file).html, REQUEST);
  assert.match(pages.get(diff).html, '<ins>export function enqueue');
});

test('captured text stays text in every view', async () => {
  using project = sandbox();
  const hostile = sessionOf(HOSTILE.replaceAll(new RegExp(CONTROL, 'g'), '').replaceAll('\n', ' '), 'plain');
  await store(project, sessionOf(HOSTILE), hostile);
  project.write('<img src=x>/"><svg onload=1>.txt', HOSTILE);
  project.git('switch', '--quiet', '--create', '<img/src=x>');
  project.commit(HOSTILE);
  await using server = await browse(project);
  const pages = await crawl(server);
  pages.set('search', await server.get('?q=<script>window.ran'));
  assert.ok(pages.size > 15);
  for (const [address, { status, html }] of pages) {
    assert.ok(status < 500, address);
    assert.not.match(contentOf(html), /<(?:script|img|iframe|svg onload|!--|h1>forged)|href="(?![#.]|https:)/, address);
    assert.not.match(html, CONTROL, address);
  }
});

test('a search takes an unfinished word and the filters, and reads all the text only when asked again', async () => {
  using project = sandbox();
  await store(project, ordinarySession(), storedSession('other', [prompt('Rename the uploader')], 'codex'));
  await using server = await browse(project);
  const found = ({ html }) => linksIn(contentOf(html)).filter((link) => link.startsWith('session'));
  const other = 'session?id=codex/other&turn=1#turn-1';
  assert.equal(found(await server.get('?q=renam')), [other]);
  assert.equal(found(await server.get('?q=uplo&agent=codex')), [other]);
  assert.equal(found(await server.get('?branch=retry')), ['session?id=claude-code/ordinary']);

  const quick = await server.get('?q=ename');
  assert.equal([found(quick), versionOf(quick.html)], [[], '']);
  assert.equal(found(await server.refresh('?q=ename')), [other]);
  assert.match((await server.refresh('?q=zebra&agent=codex')).html, /Nothing matches.*Remove the filters/);
  assert.match((await server.get('?since=soon')).html, 'Give an age such as');
});

test('a long session comes a page at a time, and its last page grows', async () => {
  using project = sandbox();
  const prompts = Array.from({ length: 90 }, (_, index) => prompt(`Step ${index + 1}`));
  await store(project, storedSession('long', prompts.slice(0, 80)));
  await using server = await browse(project);
  const span = ({ html }) => {
    const turns = Array.from(html.matchAll(/<section id="turn-(\d+)"/g), ([, turn]) => Number(turn));
    return [turns[0], turns.at(-1)];
  };
  const sourceOf = ({ html }) => /data-source="([^"]*)"/.exec(html)[1].replaceAll('&amp;', '&');
  const [first, last] = await Promise.all(['', '&turn=41'].map((turn) => server.refresh(`session?id=long${turn}`)));
  assert.equal(
    [span(first), span(last)],
    [
      [1, 40],
      [41, 80],
    ],
  );
  assert.is((await server.refresh(sourceOf(last), versionOf(last.html))).status, 204);

  await store(project, storedSession('long', prompts));
  assert.equal(span(await server.refresh(sourceOf(first), versionOf(first.html))), [1, 40]);
  assert.equal(span(await server.refresh(sourceOf(last), versionOf(last.html))), [41, 90]);
});

test('an empty repository and a wrong address say what to do', async () => {
  using project = sandbox({ commit: false });
  await using server = await browse(project);
  for (const [address, status, words] of [
    ['', 200, 'libra enable'],
    ['report', 200, 'libra import'],
    ['files', 200, 'No files'],
    ['branches', 200, 'None'],
    ['session?id=gone', 404, 'no session matches'],
    ['session?turn=x', 400, 'cannot be read'],
    ['review?range=gone', 404, 'Sessions on this branch'],
    ['constructor', 404, 'no such page'],
  ]) {
    const page = await server.refresh(`./${address}`);
    assert.is(page.status, status, address);
    assert.match(contentOf(page.html), words);
  }
});

test('with --all-repos, rows lead into their own repository, and no other folder is opened', async () => {
  using project = sandbox();
  await queueWork(project);
  const [second, unknown] = ['../second', '../unknown'].map((folder) => {
    project.git('init', '--quiet', folder);
    return project.at(folder);
  });
  await store(second, ordinarySession());
  await second.json('session', 'list');
  await using server = await browse(project, ['--no-open', '--all-repos']);
  const pages = await crawl(server);
  assert.match(pages.get(`session?repo=${second.dir}&id=claude-code/ordinary`).html, 'Retry failed uploads');
  assert.match(pages.get(`file?repo=${project.dir}&path=src/queue.js`).html, REQUEST);
  assert.match(pages.get('files').html, 'Choose a repository');
  assert.match(pages.get('report').html, /all repositories.*Repositories/s);
  assert.is((await server.get(`files?repo=${unknown.dir}`)).status, 404);
});

test("a branch's sessions offer its review only if that opens", async () => {
  using project = sandbox();
  const { commit } = await queueWork(project);
  project.git('switch', '--quiet', '-');
  project.git('branch', '--delete', '--force', 'queue');
  await using server = await browse(project);
  const offered = async () => linksIn((await server.get('?branch=queue')).html).filter((to) => to.startsWith('review'));
  assert.equal(await offered(), []);

  project.git('update-ref', 'refs/remotes/origin/queue', commit);
  assert.equal(await offered(), ['review?range=origin/queue']);
  assert.is((await server.get('review?range=origin/queue')).status, 200);

  project.git('branch', 'queue', commit);
  assert.equal(await offered(), ['review?range=queue']);

  project.git('branch', '--move', 'no-default');
  assert.equal(await offered(), []);
});

test.run();
