import { chmodSync, cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { autoPush } from '../../lib/features/sharing/auto-push.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { eventually } from '../support/sandbox.ts';
import { serveGit } from './http.ts';
import { Clone, team } from './team.ts';

const turnOn = (clone) => clone.json('agent', 'push', '--auto', 'on', '--yes');
const sharingOf = async (clone) => (await clone.json('agent', 'status')).sharing;
const idsAt = (remote) => remote.traces().match(/[^/\s]+$/gm) ?? [];

/** A turn, and then what the sealer does after it. */
async function turn(clone, id, prompt = `work in ${id}`) {
  await new ClaudeSession(clone, { id }).play(prompt);
  await autoPush(clone.repository);
}

test('it is off until the user agrees, and after they turn it off', async () => {
  using crew = team();
  const { a, remote } = crew;
  await turn(a, 'before');
  const unasked = await a.libra(['agent', 'push', '--auto', 'on']);
  assert.is(unasked.status, 129);
  assert.match(unasked.stderr, `would go to origin (${remote.dir})`);
  assert.is((await a.libra(['agent', 'push', '--auto', 'on', '--yes', '--remote', remote.dir])).status, 129);
  await turn(a, 'unasked');

  await turnOn(a);
  await turn(a, 'during');
  assert.equal(await a.json('agent', 'push', '--auto', 'off'), { auto: false });
  await turn(a, 'after');
  assert.equal(idsAt(remote), ['during']);
  assert.equal(await sharingOf(a), { unpushed: 3, private: 0, auto: null, failure: null });
});

test('it sends new sessions, scanned, and no backlog, pulled, private or unfinished one', async () => {
  using crew = team();
  const { a, b, remote } = crew;
  await turn(a, 'backlog');
  await turn(a, 'shared');
  await a.push({ ids: ['shared'] });
  await turnOn(a);
  const fork = crew.make('fork.git', '--bare');
  await turn(b, 'teammate');
  await b.push({ remote: fork.dir });
  await a.pull({ remote: fork.dir });
  await new ClaudeSession(a, { id: 'private' }).play('between us');
  await a.json('agent', 'session', 'private', 'private');
  await new ClaudeSession(a, { id: 'running' }).prompt('not done yet');
  await new ClaudeSession(a, { id: 'new' }).play('the code word is heliotrope');
  a.rules('heliotrope');

  for (const id of ['backlog', 'teammate', 'shared']) await turn(a, id, `more in ${id}`);
  assert.equal(idsAt(remote), ['new', 'shared']);
  assert.match(remote.reachable(), 'more in shared');
  assert.not.match(remote.reachable(), 'heliotrope');
});

test('a turn goes when it ends, and not when one of its subagents does', async () => {
  using crew = team();
  const { a, remote } = crew;
  await turnOn(a);
  const session = new ClaudeSession(a, { id: 'long' });
  await session.prompt('delegate');
  await session.hook('subagent-end', { agent_id: 'first' });
  await autoPush(a.repository);
  assert.equal(idsAt(remote), []);

  await session.stop();
  await session.hook('subagent-end', { agent_id: 'in the background' });
  await autoPush(a.repository);
  assert.equal(idsAt(remote), ['long']);
});

test('a failure shows in status and doctor, and the next turn sends what was left', async () => {
  using crew = team();
  const { a, remote } = crew;
  await turnOn(a);
  renameSync(remote.dir, `${remote.dir}.away`);
  await turn(a, 'offline');
  assert.match((await a.libra(['agent', 'status'])).stdout, /unpushed +1 session\n.*\n +failed .*cannot read origin/);
  const { stdout } = await a.libra(['--json', 'agent', 'doctor']);
  assert.match(JSON.parse(stdout).data.checks.find(({ name }) => name === 'push').message, 'cannot read origin');

  renameSync(`${remote.dir}.away`, remote.dir);
  await turn(a, 'online');
  assert.equal(idsAt(remote), ['offline', 'online']);
  const { unpushed, failure } = await sharingOf(a);
  assert.equal([unpushed, failure], [0, null]);
});

test('a failure ends once nothing is left to send', async () => {
  using crew = team();
  const { a, remote } = crew;
  await turnOn(a);
  rmSync(remote.dir, { recursive: true });
  await turn(a, 's');
  await new ClaudeSession(a, { id: 's' }).prompt('go on');
  await autoPush(a.repository);
  assert.ok((await sharingOf(a)).failure);
  await a.json('agent', 'session', 'private', 's');
  await turn(a, 's');
  assert.is((await sharingOf(a)).failure, null);
});

for (const [change, redirect, message] of [
  ['another address', (a, fork) => a.git('remote', 'set-url', 'origin', fork.dir), 'origin now leads to'],
  ['a push address', (a, fork) => a.git('remote', 'set-url', '--push', 'origin', fork.dir), 'origin now leads to'],
  ['a checkout that names another remote', (a) => a.write('.libra.json', '{"remote": "fork"}'), 'names "fork"'],
]) {
  test(`${change} stops it`, async () => {
    using crew = team();
    const { a, remote } = crew;
    const fork = crew.make('fork.git', '--bare');
    a.git('remote', 'add', 'fork', fork.dir);
    await turnOn(a);
    redirect(a, fork);
    await turn(a, 's');
    assert.equal([idsAt(remote), idsAt(fork)], [[], []]);
    assert.match((await sharingOf(a)).failure.message, message);
  });
}

test('a copy of the clone pushes nothing until someone agrees there', async () => {
  using crew = team();
  await turnOn(crew.a);
  const copy = new Clone(crew.a.path('../copy'), crew.a.env);
  cpSync(crew.a.dir, copy.dir, { recursive: true });
  await turn(copy, 'first');
  assert.match((await sharingOf(copy)).failure.message, 'moved or copied');
  await turnOn(copy);
  await turn(copy, 'second');
  assert.equal(idsAt(crew.remote), ['second']);
});

test('it starts no program that would ask for a password', async () => {
  using crew = team();
  using host = await serveGit(crew.box.root, crew.box.env);
  host.intercept = (_, response) => response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
  const a = crew.join('c', `${host.url}/remote.git`);
  a.write('../askpass', `#!/bin/sh\ntouch '${a.path('../asked')}'\n`);
  chmodSync(a.path('../askpass'), 0o755);
  a.git('config', 'core.askPass', a.path('../askpass'));
  a.env = { ...a.env, GIT_ASKPASS: a.path('../askpass'), SSH_ASKPASS: a.path('../askpass') };
  await turnOn(a);
  await turn(a, 's');
  assert.match((await sharingOf(a)).failure.message, 'could not read Username');
  assert.not.ok(existsSync(a.path('../asked')));
});

test('turns go on and are sealed while a push hangs, and then share one more push', async () => {
  using crew = team();
  const { a, remote } = crew;
  remote.write('hold', '');
  remote.write('hooks/pre-receive', '#!/bin/sh\necho push >> pushes\nwhile [ -e hold ]; do sleep 0.05; done\n');
  chmodSync(remote.path('hooks/pre-receive'), 0o755);
  await turnOn(a);
  const session = await new ClaudeSession(a, { id: 's', built: true }).play('turn 1');
  await eventually(() => existsSync(remote.path('pushes')), 'the first push');

  for (const number of [2, 3, 4]) await session.play(`turn ${number}`, undefined, `reply ${number}`);
  await eventually(() => a.reachable().includes('reply 4'), 'the last seal');
  assert.is(remote.read('pushes'), 'push\n');
  rmSync(remote.path('hold'));
  await eventually(() => remote.traces() === a.traces(), 'the second push');
  assert.ok(remote.read('pushes').split('push').length <= 4);
});

test.run();
