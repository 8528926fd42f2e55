import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { eventually, LIBRA } from '../support/sandbox.ts';
import { serveGit } from './http.ts';
import { changes, record, refOf, team } from './team.ts';

async function connected(transport) {
  const crew = team();
  const server = transport === 'http' ? await serveGit(crew.box.root, crew.box.env) : undefined;
  if (server)
    for (const clone of [crew.a, crew.b]) clone.git('remote', 'set-url', 'origin', `${server.url}/remote.git`);
  const dispose = () => [server, crew].forEach((held) => held?.[Symbol.dispose]());
  return { ...crew, server, [Symbol.dispose]: dispose };
}

function hook(repository, name, script) {
  repository.write(`hooks/${name}`, `#!/bin/sh\n${script}\n`);
  chmodSync(repository.path('hooks', name), 0o755);
}

for (const transport of ['path', 'http']) {
  test(`${transport}: clones that record offline and push at the same moment both end with everything`, async () => {
    using crew = await connected(transport);
    const { a, b, remote } = crew;
    await a.say('both', 'start');
    await a.push();
    await b.pull();
    await Promise.all([a.say('both', 'from a'), a.say('only-a', 'a'), b.say('both', 'from b'), b.say('only-b', 'b')]);
    // Neither push moves a ref until both have arrived, so one of them loses the race.
    hook(remote, 'pre-receive', 'touch arrived.$$; until [ "$(ls arrived.* | wc -l)" -ge 2 ]; do sleep 0.02; done');

    const pushes = await Promise.all([a.json('agent', 'push'), b.json('agent', 'push')]);
    await Promise.all([a.json('agent', 'pull'), b.json('agent', 'pull')]);

    assert.equal(changes({ sessions: pushes.flatMap(({ sessions }) => sessions) }), [
      'both merged',
      'both updated',
      'only-a new',
      'only-b new',
    ]);
    assert.equal([a.traces(), b.traces()], [remote.traces(), remote.traces()]);
    assert.equal(new Set(await b.prompts('both')), new Set(['from a', 'from b', 'start']));
    assert.is(remote.git('for-each-ref', 'refs/heads', 'refs/tags'), '');
  });

  test(`${transport}: a missing trace remote is an error, and nothing goes to origin`, async () => {
    using crew = await connected(transport);
    const { a, remote } = crew;
    await a.say('s', 'private');
    a.write('.libra.json', '{"remote": "traces"}');

    const { status, stderr } = await a.libra(['agent', 'push']);

    assert.is(status, 128);
    assert.match(stderr, 'no remote named "traces"');
    assert.match(stderr, 'git remote add traces URL');
    assert.is(remote.traces(), '');
  });

  test(`${transport}: a push killed halfway harms nothing, and the next one finishes it`, async () => {
    using crew = await connected(transport);
    const { a, remote } = crew;
    a.plant(...Array.from({ length: 40 }, (_, i) => ({ id: `s${i}`, records: [record(`s${i}`, `words of ${i}.`)] })));
    // The remote has the objects and some of the refs when the pusher dies.
    hook(
      remote,
      'update',
      `[ "$1" != ${refOf('s3')} ] || { touch halfway; while [ -e halfway ]; do sleep 0.02; done; kill -9 $PPID; }`,
    );
    const child = spawn(process.execPath, [LIBRA, 'agent', 'push'], {
      cwd: a.dir,
      env: a.env,
      detached: true,
      stdio: 'ignore',
    });
    await eventually(() => existsSync(remote.path('halfway')), 'the push to be under way');
    process.kill(-Number(child.pid), 'SIGKILL');
    await once(child, 'close');
    for (const path of ['halfway', 'hooks/update']) rmSync(remote.path(path));
    const arrived = remote.traces().split('\n').length;
    assert.ok(arrived > 1 && arrived < 40, `${arrived} arrived`);

    await a.forget('s39');
    assert.not.match(a.reachable(), 'words of 39.');
    const { sessions } = await a.push();

    assert.is(sessions.length, 40 - arrived);
    assert.is(a.traces(), remote.traces());
    for (const repository of [a, remote]) repository.git('fsck', '--no-dangling');
  });

  test(`${transport}: a stale push cannot undo a tombstone`, async () => {
    using crew = await connected(transport);
    const { a, b, remote } = crew;
    await a.say('s', 'regrettable');
    await a.push();
    await b.pull();
    await a.forget('s');
    assert.equal(changes(await a.push()), ['s forgotten']);
    await b.say('s', 'regrettable too');

    const { sessions, skipped } = await b.push();

    assert.equal([sessions, skipped.map(({ code }) => code)], [[], ['forgotten']]);
    assert.not.match(remote.reachable(), 'regrettable');
  });
}

test('a scrub that loses a race keeps what the other clone pushed meanwhile', async () => {
  using crew = await connected('http');
  const { a, b, remote, server } = crew;
  await a.say('s', 'the code is QX-123456');
  await a.push();
  await b.pull();
  await Promise.all([a.scrub('QX-\\d+'), b.say('s', 'late')]);
  server.intercept = async ({ url }) => {
    if (!url.endsWith('service=git-receive-pack')) return;
    server.intercept = undefined;
    await b.push();
  };

  await a.push();

  assert.equal(await a.prompts('s'), ['the code is [REDACTED:custom]', 'late']);
  assert.is(a.traces(), remote.traces());
  assert.not.match(remote.reachable(), 'QX-123456');
});

test('a remote that wants a password fails at once without a terminal, and works with a credential helper', async () => {
  using crew = await connected('http');
  const { a, server } = crew;
  await a.say('s', 'hello');
  server.intercept = ({ headers }, response) =>
    headers.authorization !== `Basic ${btoa('dev:sesame')}` &&
    response.writeHead(401, { 'WWW-Authenticate': 'Basic' }).end();

  const { status, stderr } = await a.libra(['agent', 'push']);
  assert.is(status, 128);
  assert.match(stderr, 'terminal prompts disabled');

  a.git('config', 'credential.helper', '!f() { echo username=dev; echo password=sesame; }; f');
  assert.equal(changes(await a.push()), ['s new']);
  const withPassword = await a.pull({ remote: `${server.url.replace('//', '//dev:sesame@')}/remote.git` });
  assert.not.match(JSON.stringify(withPassword), 'sesame');
});

test.run();
