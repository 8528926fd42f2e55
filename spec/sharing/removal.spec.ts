import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ClaudeSession } from '../support/claude-session.ts';
import { changes, record, refOf, team } from './team.ts';

test('forget asks, names the copies, and leaves nothing that a hook, an import or a pull brings back', async () => {
  using crew = team();
  const { a, remote } = crew;
  a.git('config', 'core.logAllRefUpdates', 'always');
  const session = new ClaudeSession(a, { id: 'doomed' });
  await session.play('regrettable', () => session.write('file.txt', 'harmless\n'));
  a.git('update-ref', '--create-reflog', refOf('doomed'), `${refOf('doomed')}~`);
  await session.seal();
  await a.push();
  const { id, at } = (await session.read()).events.find(({ kind }) => kind === 'prompt');
  a.plant(
    { id: 'resumed', records: [record('resumed', 'more', { origin: 'doomed' })] },
    { id: 'resumed-again', records: [record('resumed-again', 'more', { origin: 'resumed' })] },
    { id: 'fork', records: [record('fork', 'copied', { id, at })] },
    { id: 'stranger', records: [record('stranger', 'unrelated', { at })] },
  );
  await session.hook('tool-use', { tool_name: 'Bash', tool_input: { command: 'regrettable' }, tool_use_id: 'toolu_1' });

  const refusal = await a.libra(['agent', 'session', 'forget', 'doo']);
  assert.is(refusal.status, 129);
  assert.match(refusal.stderr, /3 other sessions may hold a copy[^]*Add --yes/);
  const { copies } = await a.json('agent', 'session', 'forget', 'doo', '--yes');
  assert.equal(
    copies.map((copy) => `${copy.id} ${copy.reason}`),
    ['resumed continues', 'resumed-again continues', 'fork shares-events'],
  );

  a.git('gc', '--quiet', '--prune=now');
  assert.not.match(a.everythingStored(), 'regrettable');
  await session.play('regrettable again');
  await a.json('agent', 'import');
  await a.pull();
  await a.push();
  assert.not.match(a.everythingStored() + remote.reachable(), 'regrettable');
});

test('a pull lists the tombstones that it applies, and holds back one that would erase unpushed events', async () => {
  using crew = team();
  const { a, b, remote } = crew;
  await Promise.all([a.say('idle', 'regrettable QX-123456'), a.say('busy', 'start')]);
  await a.push();
  await b.pull();
  await Promise.all([b.say('busy', 'only here'), a.forget('idle'), a.forget('busy')]);
  await Promise.all([a.push(), b.scrub('QX-\\d+')]);

  const { stdout } = await b.libra(['agent', 'pull']);

  assert.match(stdout, /forgotten {2}idle\nHeld back 1 tombstone .*\n {2}1 event {2}busy/);
  assert.not.match(b.reachable(), 'regrettable');
  assert.equal(await b.prompts('busy'), ['start', 'only here']);
  await b.forget('busy');
  await b.pull();
  assert.is(b.traces(), remote.traces());
});

test('clean says what is the only copy, tells the remote nothing, and only a pull by name undoes it', async () => {
  using crew = team();
  const { a, remote } = crew;
  a.plant({ id: 'pushed' }, { id: 'gone' });
  await a.forget('gone');
  await a.push();
  a.plant({ id: 'unpushed' });
  await a.say('recent', 'hello');
  const before = remote.traces();

  const { status, stderr } = await a.libra(['agent', 'clean', '--older-than', '90d']);
  assert.is(status, 129);
  assert.match(stderr, /only copy of 1 session.*lost for good:\n {2}2026-01-01 {2}unpushed/);
  const { sessions } = await a.json('agent', 'clean', '--older-than', '90d', '--yes');

  assert.equal(sessions.map(({ id, only_copy }) => [id, only_copy]).sort(), [
    ['pushed', false],
    ['unpushed', true],
  ]);
  assert.equal(a.traces().match(/\w+$/gm), ['gone', 'recent']);
  assert.is(remote.traces(), before);
  assert.equal(changes(await a.push()), ['recent new']);
  const plain = await a.pull();
  assert.equal([plain.sessions, plain.cleaned], [[], 1]);
  assert.equal(changes(await a.pull({ ids: ['pushed'] })), ['pushed new']);
});

test('a plain import leaves a cleaned session out, and its path brings it back', async () => {
  using crew = team();
  const { a } = crew;
  const { transcript } = await new ClaudeSession(a).play('hello');
  await a.json('agent', 'clean', '--older-than', '0d', '--yes');

  const { imported, cleaned } = await a.json('agent', 'import');

  assert.equal([imported, cleaned, a.traces()], [0, 1, '']);
  assert.is((await a.json('agent', 'import', '--path', transcript)).imported, 1);
});

test('clean advises a push only if that would keep every session', async () => {
  using crew = team();
  const { a } = crew;
  const advice = async () => (await a.libra(['clean', '--older-than', '0d', '--dry-run'])).stdout;
  a.plant({ id: 'open' }, { id: 'mine' });
  assert.match(await advice(), 'run `libra push` first');

  await a.json('session', 'private', 'mine');

  assert.match(await advice(), /, private +mine[^]*To keep these, add --keep-unpushed\. A push leaves out/);
});

test.run();
