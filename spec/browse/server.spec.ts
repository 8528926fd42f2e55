import { chmodSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { openerOf } from '../../lib/features/browse/open-browser.ts';
import { localPath } from '../../lib/git/local.ts';
import { browse } from '../support/browse.ts';
import { eventually, sandbox } from '../support/sandbox.ts';
import { queueWork, REQUEST } from './support.ts';

test('it answers only under its secret, to its own host name, and only to reading', async () => {
  using project = sandbox();
  await queueWork(project);
  await using server = await browse(project);
  const { hostname, port, pathname } = new URL(server.url);
  const secret = pathname.replaceAll('/', '');
  assert.is(hostname, '127.0.0.1');
  assert.match(secret, /^[0-9a-f]{32}$/);

  const refused = [
    ...['/', '/session', `/${secret.slice(1)}/`, `/${secret}0/`, `/?${secret}`].map((path) => server.get(path)),
    ...[`example.invalid:${port}`, `localhost:${port}`, hostname].map((host) => server.get('', { headers: { host } })),
  ];
  for (const { status, html, headers } of await Promise.all(refused)) {
    assert.is(status, 403);
    assert.not.match(html + JSON.stringify(headers), new RegExp(`${secret}|jobs`));
  }
  assert.is((await server.get('', { method: 'POST' })).status, 405);
  assert.is((await server.get(`/${secret}`)).headers.location, pathname);

  const { status, html, headers } = await server.get('session?id=abc');
  assert.is(status, 200);
  assert.match(html, REQUEST);
  assert.match(html, "default-src 'none'");
  assert.not.match(html, secret);
  assert.equal(
    ['referrer-policy', 'cache-control', 'content-security-policy', 'set-cookie'].map((name) => headers[name]),
    ['no-referrer', 'no-store', "frame-ancestors 'none'", undefined],
  );
});

test('it holds no lock between requests, and ends with the command', async () => {
  using project = sandbox();
  await queueWork(project);
  await using server = await browse(project);
  await Promise.all(['', '?q=queue', 'report', 'files'].map((address) => server.get(address)));
  assert.equal(readdirSync(localPath(project.repository, 'locks')), []);

  const taken = await project.libra(['browse', '--no-open', '--port', new URL(server.url).port]);
  assert.is(taken.status, 128);
  assert.match(taken.stderr, /cannot listen on port \d+: another program has it\nhint: Give another --port/);
  assert.is((await project.libra(['browse', '--port', '70000'])).status, 129);

  assert.is(await server.stop(), 0);
  assert.is(await server.get('').catch(({ code }) => code), 'ECONNREFUSED');
});

test('the browser is started with an address that lacks the secret and works once', async () => {
  using project = sandbox();
  project.write('../opener', '#!/bin/sh\nprintf %s "$1" > "$0.part" && mv "$0.part" "$0.url"\n');
  chmodSync(project.path('../opener'), 0o755);
  await using server = await browse(project.at('.', { BROWSER: project.path('../opener') }), []);
  await eventually(() => existsSync(project.path('../opener.url')));
  const [opened, { pathname }] = [project.read('../opener.url'), new URL(server.url)];
  assert.not.match(opened, pathname.replaceAll('/', ''));
  assert.is((await server.get(opened)).headers.location, pathname);
  assert.is((await server.get(opened)).status, 403);

  const openers = ['linux', 'darwin', 'win32'].map((platform) => openerOf(platform, {})[0]);
  assert.equal(openers, ['xdg-open', 'open', 'rundll32']);
});

test('no address shows a file that is outside, ignored or guarded, or gives git an option', async () => {
  using project = sandbox();
  const hidden = ['../outside/note.txt', 'build/out.txt', '.env', 'private/plan.txt', '.git/description'];
  for (const path of hidden) project.write(path, 'CANARY\n');
  project.write('.gitignore', 'build\n');
  project.write('.libra.json', JSON.stringify({ redaction: { neverRecord: ['private'] } }));
  project.write('moved/note.txt', 'harmless\n');
  project.write('picture.bin', 'a\0b');
  symlinkSync('../outside/note.txt', project.path('link.txt'));
  project.git('switch', '--quiet', '--create', 'topic');
  project.commit('Add everything');
  project.git('mv', 'moved', 'gone');
  project.git('reset', '--quiet');
  symlinkSync('../outside', project.path('moved'));
  await using server = await browse(project);

  const paths = [...hidden, project.path(hidden[0]), 'link.txt', 'moved/note.txt', './.env', '.en*', ':(top).env'];
  const written = project.path('../written');
  const options = [`--output=${written}`, `HEAD..--output=${written}`, 'HEAD:.env'];
  const refused = [
    ...[...paths, 'picture.bin', 'a\0b', '', ...options].map((path) => ['file', { path }]),
    ...options.flatMap((name) => [
      ['commit', { id: name }],
      ['review', { range: name }],
    ]),
  ];
  const shown = [
    ['commit', { id: 'HEAD' }],
    ['review', { range: 'topic' }],
    ['report', { branch: options[0], author: options[0] }],
    ['branches', { q: options[0] }],
    ['files', { path: '../outside' }],
  ];
  for (const [view, query] of [...refused, ...shown]) {
    const { status, html } = await server.refresh(`${view}?${new URLSearchParams(query)}`);
    const isShown = shown.some(([, other]) => other === query);
    assert.is(Math.floor(status / 100), isShown ? 2 : 4, `${view} ${JSON.stringify(query)}`);
    assert.not.match(html, 'CANARY');
  }
  assert.match((await server.get('commit?id=HEAD')).html, /harmless.*Not shown|Not shown.*harmless/s);
  assert.not.match((await server.get('files')).html, 'build/');
  assert.not.ok(existsSync(written));
});

test.run();
