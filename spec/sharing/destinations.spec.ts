import { rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ClaudeSession } from '../support/claude-session.ts';
import { LIBRA, run } from '../support/sandbox.ts';
import { changes, team } from './team.ts';

const refusal = (work) => work.then(assert.unreachable, ({ message }) => message);

/** A team whose clones also have the remotes `traces` and `fork`. */
function teamWithRemotes() {
  const crew = team();
  const [traces, fork] = ['traces', 'fork'].map((name) => {
    const remote = crew.make(`${name}.git`, '--bare');
    for (const clone of [crew.a, crew.b]) clone.git('remote', 'add', name, remote.dir);
    return remote;
  });
  return { ...crew, traces, fork };
}

/** Pushes on a terminal, where `answer` is typed. */
const pushOnTerminal = (clone, answer, flags = '') =>
  run('script', ['-qec', `'${process.execPath}' '${LIBRA}' agent push ${flags}`, '/dev/null'], {
    cwd: clone.dir,
    env: clone.env,
    input: `${answer}\n`,
  });

for (const [first, later] of [
  ['traces', 'origin'],
  ['traces', 'fork'],
  ['origin', 'fork'],
]) {
  test(`a clone that pushes to ${first} moves to ${later} only when that is accepted`, async () => {
    using crew = teamWithRemotes();
    const { a } = crew;
    const target = later === 'origin' ? crew.remote : crew.fork;
    if (first !== 'origin') a.write('.libra.json', JSON.stringify({ remote: first }));
    await a.say('s', 'hello');
    await a.push();
    a.write('.libra.json', JSON.stringify({ remote: later }));

    for (const work of [() => a.push(), () => a.pull()]) assert.match(await refusal(work()), `traces go to "${first}"`);
    assert.is(target.traces(), '');

    assert.equal((await a.json('agent', 'settings', '--accept', '--yes')).remote, { pinned: first, named: later });
    await a.push();
    assert.is(target.traces(), a.traces());
  });
}

test('a private remote that was only ever named keeps a checkout without the setting off origin', async () => {
  using crew = teamWithRemotes();
  const { a } = crew;
  a.write('.libra.json', '{"remote": "traces"}');
  await a.say('s', 'hello');
  rmSync(a.path('.libra.json'));
  assert.match(await refusal(a.push()), 'traces go to "traces"');
});

test('a clone that pushed to origin before there were pins is neither asked nor redirected', async () => {
  using crew = teamWithRemotes();
  const { a } = crew;
  await a.say('old', 'hello');
  await a.push();
  for (const name of ['pinned-remote', 'settings.json']) rmSync(a.path('.git/libra', name), { force: true });
  a.write('.libra.json', '{"remote": "fork"}');
  await a.say('new', 'hello again');

  assert.match(await refusal(a.push()), 'traces go to "origin"');
  rmSync(a.path('.libra.json'));
  assert.equal(changes(await a.push({ approveFirst: assert.unreachable })), ['new new']);
});

test("a teammate's session goes to another remote only when it is named", async () => {
  using crew = teamWithRemotes();
  const { a, b } = crew;
  b.git('config', 'user.email', 'teammate@example.com');
  await Promise.all([a.say('mine', 'hello'), b.say('theirs', 'hello'), b.say('continued', 'hello')]);
  await Promise.all([a.push(), b.push()]);
  await a.pull();
  await a.say('continued', 'and more');

  const result = await a.push({ remote: 'fork' });

  assert.equal(changes(result), ['mine new']);
  assert.equal(result.skipped.map(({ id, code }) => `${id} ${code}`).sort(), ['continued pulled', 'theirs pulled']);
  assert.equal(changes(await a.push({ remote: 'fork', ids: ['theirs'] })), ['theirs new']);
  assert.equal(changes(await a.push()), ['continued updated']);
});

test('the first push to each address lists what would go and asks, also after a pull', async () => {
  using crew = teamWithRemotes();
  const { a, b, remote, fork } = crew;
  await b.say('theirs', 'hello');
  await b.push();
  await a.pull();
  const earlier = new ClaudeSession(b, { id: 'earlier' });
  await earlier.play('draft a letter');
  await a.json('agent', 'import', '--path', earlier.transcript);
  await a.say('mine', 'fix the build');

  const declined = await pushOnTerminal(a, 'n');

  assert.is(declined.status, 1);
  assert.match(declined.stdout, /recorded +mine +fix the build[^]*imported +earlier +draft a letter/);
  assert.match(declined.stdout, /Whoever can read that remote[^]*Push 2 sessions\? \[y\/N\]/);
  assert.not.match(remote.everythingStored(), 'draft a letter');

  await pushOnTerminal(a, 'y');
  await a.say('later', 'more work');
  assert.not.match((await pushOnTerminal(a, 'n')).stdout, 'first push');
  assert.is(remote.traces(), a.traces());

  assert.match((await pushOnTerminal(a, 'n', '--remote fork')).stdout, 'first push to fork');
  await pushOnTerminal(a, 'n', '--remote fork --yes');
  assert.match(fork.reachable(), 'fix the build');
});

test.run();
