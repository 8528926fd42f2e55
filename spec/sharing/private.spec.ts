import { randomUUID } from 'node:crypto';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ClaudeSession } from '../support/claude-session.ts';
import { changes, record, team } from './team.ts';

const mark = (clone, ...args) => clone.json('agent', 'session', 'private', ...args);
const codes = (sessions) => sessions.map(({ id, code }) => `${id} ${code}`).sort();

const startOf = (id, day, fields) =>
  record(id, undefined, { id: 'origin', kind: 'session-start', at: `2026-01-0${day}T00:00:00.000Z`, ...fields });
const forkOf = (records, id, day) => ({
  id,
  records: [
    ...records.map((line) => ({ ...line, session_id: id })),
    startOf(id, day, { reason: 'fork' }),
    record(id, `more in ${id}`, { at: `2026-01-0${day}T00:00:01.000Z` }),
  ],
});

/** `plan` has a fork and a continuation, and the continuation has a fork. */
function plantFamily(clone) {
  const plan = [record('plan', 'the secret plan')];
  const resumed = [record('resumed', 'go on', { at: '2026-01-03T00:00:01.000Z' })];
  clone.plant(
    { id: 'plan', records: plan },
    forkOf(plan, 'fork', 2),
    { id: 'resumed', records: [startOf('resumed', 3, { origin: 'plan' }), ...resumed] },
    forkOf(resumed, 'second', 4),
    { id: 'other' },
  );
}

test('a private session goes with no push until its mark is taken away', async () => {
  using crew = team();
  const { a, remote } = crew;
  await a.say('mine', 'between us');
  await a.say('ours', 'for everyone');
  assert.equal(await mark(a, 'mine'), {
    id: 'mine',
    agent: 'claude-code',
    private: true,
    marked: 'mine',
    pushed: false,
    copies: [],
  });

  const all = await a.push();
  assert.equal([changes(all), codes(all.skipped), all.failed], [['ours new'], ['mine private'], []]);
  const plain = await a.libra(['push']);
  assert.equal([plain.status, plain.stderr], [0, '']);
  assert.match(plain.stdout, /^Nothing to push to .*\nLeft out 1 private session\.\n$/);
  const named = await a.libra(['agent', 'push', 'mine']);
  assert.is(named.status, 1);
  assert.match(named.stderr, 'not pushed: mine: private');
  assert.equal((await a.json('agent', 'push', '--branch', 'main')).sessions, []);
  assert.equal(changes(await a.push({ remote: crew.make('backup.git', '--bare').dir })), ['ours new']);
  assert.not.match(remote.reachable(), 'between us');

  const { sessions } = await a.json('agent', 'session', 'list');
  assert.equal(Object.fromEntries(sessions.map((one) => [one.id, one.private])), { mine: true, ours: false });
  assert.match((await a.libra(['agent', 'session', 'list'])).stdout, '[private] between us');
  assert.match((await a.libra(['agent', 'session', 'show', 'mine'])).stdout, /^Private +no push sends it$/m);
  const { sharing } = await a.json('agent', 'status');
  assert.equal([sharing.unpushed, sharing.private], [0, 1]);

  await mark(a, 'mine', '--off');
  assert.is((await a.json('agent', 'status')).sharing.unpushed, 1);
  assert.equal(changes(await a.push()), ['mine new']);
});

test('its forks and continuations stay too, also those that come later', async () => {
  using crew = team();
  const { a } = crew;
  a.plant({ id: 'plan' });
  await mark(a, 'plan');
  plantFamily(a);

  const result = await a.push();
  assert.equal(changes(result), ['other new']);
  assert.equal(codes(result.skipped), ['fork private', 'plan private', 'resumed private', 'second private']);
  assert.equal(codes((await a.push({ ids: ['fork'] })).failed), ['fork private']);
  assert.match((await a.libra(['agent', 'session', 'private', 'second', '--off'])).stdout, /stays private.* of plan/);
});

test('a private fork keeps back neither its original nor the other copies of that', async () => {
  using crew = team();
  plantFamily(crew.a);
  await mark(crew.a, 'fork');
  assert.equal(changes(await crew.a.push()), ['other new', 'plan new', 'resumed new', 'second new']);
});

for (const removal of [
  ['session', 'forget', 'plan'],
  ['clean', '--older-than', '2026-01-02'],
]) {
  test(`the copies stay private after ${removal.join(' ')}`, async () => {
    using crew = team();
    plantFamily(crew.a);
    await mark(crew.a, 'plan');
    await crew.a.json('agent', ...removal, '--yes');
    await crew.a.push();
    assert.not.match(crew.remote.traces(), /plan|fork|resumed|second/);
  });
}

test('one that was pushed says so, gets no further turn there, and can still be scrubbed and forgotten', async () => {
  using crew = team();
  const { a, remote } = crew;
  await a.say('s', 'the code word is heliotrope');
  await a.push();
  assert.match((await a.libra(['agent', 'session', 'private', 's'])).stdout, 'It was already pushed');

  await a.scrub('heliotrope');
  assert.equal(changes(await a.push()), ['s rewritten']);
  await a.say('s', 'between us');
  assert.equal(changes(await a.push()), []);
  assert.not.match(remote.reachable(), /heliotrope|between us/);

  await a.forget('s');
  const result = await a.push();
  assert.equal([changes(result), result.skipped], [['s forgotten'], []]);
});

test('a push fails, and says to forget it, if the scrub of one cannot go without its private turns', async () => {
  using crew = team();
  const { a, remote } = crew;
  await a.say('s', 'the code word is heliotrope');
  await a.push();
  await mark(a, 's');
  await a.say('s', 'between us');
  await a.scrub('heliotrope');

  for (const named of [[], ['s']]) {
    const { status, stderr } = await a.libra(['push', ...named]);
    assert.is(status, 1);
    assert.match(stderr, 'libra session forget');
    assert.not.match(stderr, /--off|by name/);
  }
  assert.not.match(remote.reachable(), 'between us');
});

test('a fork or continuation that is made after a scrub does not bring the text back, once the rule is gone', async () => {
  using crew = team();
  const { a, remote } = crew;
  const original = [record('plan', 'the code word is heliotrope')];
  a.plant({ id: 'plan', records: original });
  await a.scrub('heliotrope');
  await a.push();
  a.write('.libra.json', '{}');
  await a.json('settings', '--accept', '--yes');
  const resumed = [startOf('resumed', 3, { origin: 'plan' }), record('resumed', 'we chose heliotrope')];
  a.plant(forkOf(original, 'fork', 2), { id: 'resumed', records: resumed });

  assert.equal(changes(await a.push()), ['fork new', 'resumed new']);
  await a.say('fork', 'say heliotrope again');
  await a.push();

  assert.not.match(remote.reachable(), 'heliotrope');
  await a.say('unrelated', 'heliotrope is a plant');
  await a.push();
  assert.match(remote.reachable(), 'heliotrope is a plant');
});

test('a fork of a forgotten session goes only if it is named, and the original of a forgotten fork still goes', async () => {
  using crew = team();
  const { a, b, remote } = crew;
  const plan = [record('plan', 'the secret plan')];
  const kept = [record('kept', 'an open plan')];
  a.plant({ id: 'plan', records: plan });
  await a.push();
  await b.pull();
  a.plant(forkOf(plan, 'earlier', 2), { id: 'kept', records: kept }, forkOf(kept, 'dropped', 2));
  a.plant(forkOf(kept, 'sibling', 3));
  await a.json('session', 'forget', 'plan', 'dropped', '--yes');
  a.plant(forkOf(plan, 'later', 3));

  const result = await a.push();
  assert.equal(changes(result), ['dropped forgotten', 'kept new', 'plan forgotten', 'sibling new']);
  assert.equal([codes(result.skipped), result.failed], [['earlier forgotten-fork', 'later forgotten-fork'], []]);

  await b.pull();
  b.plant(forkOf(plan, 'theirs', 4));
  assert.match((await b.libra(['push'])).stderr, 'theirs: a fork of the forgotten session plan');
  assert.not.match(remote.reachable(), 'secret plan');
  assert.equal(changes(await a.push({ ids: ['later'] })), ['later new']);
});

test('--branch sends the sessions that ran on a branch, and those whose lines are in its commits', async () => {
  using crew = team();
  const { a } = crew;
  const work = (id, path) => {
    const code = `export const ${id} = (calls) => calls.filter(({ id }) => id !== '${randomUUID()}');\n`;
    return new ClaudeSession(a, { id }).play(`Write ${path}`, (session) => session.write(path, code));
  };
  await work('merged', 'merged.js');
  a.commit();
  await work('early', 'early.js');
  a.git('switch', '--quiet', '--create', 'draft');
  await work('renamed', 'renamed.js');
  a.git('branch', '--move', 'feature');
  a.commit();
  await a.say('talk', 'is this right?');
  a.git('switch', '--quiet', '--create', 'side', 'main');
  await work('aside', 'aside.js');
  a.commit();
  a.git('branch', 'empty', 'main');

  const behind = async (branch) => changes(await a.json('agent', 'push', '--branch', branch));
  assert.equal(await behind('empty'), []);
  assert.equal(await behind('feature'), ['early new', 'renamed new', 'talk new']);
  assert.is((await a.json('agent', 'status')).sharing.unpushed, 2);
  a.git('switch', '--quiet', 'main');
  a.git('branch', '--quiet', '--delete', '--force', 'side');
  assert.equal(await behind('side'), ['aside new']);
  assert.match((await a.libra(['agent', 'push', '--branch', 'feture'])).stderr, 'no branch is named "feture"');
});

test.run();
