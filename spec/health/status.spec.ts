import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { unwatch } from '../../lib/capture/watch.ts';
import { currentStatus } from '../../lib/features/health/status.ts';
import { importSessions } from '../../lib/capture/import/import.ts';
import { age, earlier } from '../faults/support.ts';
import { editJson, LOCAL, machine } from '../setup/support.ts';
import { changes, record, team } from '../sharing/team.ts';
import { journal } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { enabled, problems } from './support.ts';

const statusOf = async (project) => (await currentStatus(project.repository)).agents[0];
const textOf = async (project) => (await project.libra(['agent', 'status'])).stdout;

/** Files get their times from a clock that lags by a few milliseconds. */
const tick = () => sleep(20);

async function runUnrecorded(project, session = new ClaudeSession(project)) {
  await tick();
  session.append(session.line('user', 'Unseen'));
  await tick();
  return session;
}

test('agent list says what each agent supports, outside a repository too', async () => {
  using project = machine();
  project.write('../home/.codex/config.toml', '');
  const { stdout } = await project.at('../home').libra(['agent', 'list']);
  assert.match(
    stdout,
    /\nclaude-code +Claude Code +no +project +yes +yes +yes +off\ncodex +Codex +yes +user +yes +yes +yes +off\n/,
  );
  assert.match(stdout, /\nantigravity .* project +yes +by --path +no /);
  assert.match(stdout, /\ngemini .* remove only +no +no +no +-\n/);
});

test('status goes from ready to recording, with the latest time of each kind of hook', async () => {
  using project = await enabled();
  assert.is((await statusOf(project)).state, 'ready');
  const session = new ClaudeSession(project);
  await earlier(60, () => session.hook('session-start', {}));
  await session.play('One');
  const { state, last_events, missed } = await statusOf(project);
  const hoursAgo = Object.entries(last_events).map(
    ([verb, at]) => `${verb} ${Math.round((Date.now() - Date.parse(at)) / 36e5)}`,
  );
  assert.equal([state, hoursAgo, missed], ['recording', ['session-start 1', 'prompt 0', 'stop 0'], []]);
  assert.match(await textOf(project), /^Claude Code: recording\n +hooks +in place\n[^]*\nNot enabled: Codex, /);

  editJson(project, LOCAL, ({ hooks }) => delete hooks.Stop);
  assert.match(await textOf(project), /^Claude Code: needs attention\n.*Stop is missing\n[^]*doctor --repair/);
});

test('status says when sealing fails, and no longer once it has worked', async () => {
  using project = await enabled();
  const session = new ClaudeSession(project);
  await earlier(1, async () => journal(project, 'claude', 'prompt', session.payload({ prompt: 'One' })));
  project.write('.git/refs/libra', 'in the way');
  assert.match(
    await textOf(project),
    /attention[^]*unsealed +1 event of 1 session\n +failed +seal .*ENOTDIR[^]*--repair/,
  );

  rmSync(project.path('.git/refs/libra'));
  await tick();
  const { state, unsealed, failures } = await statusOf(project);
  assert.equal([state, unsealed.events, failures], ['recording', 0, []]);
});

test('a refused payload stands until a hook of the same kind succeeds', async () => {
  using project = await enabled();
  const session = new ClaudeSession(project);
  const input = JSON.stringify(session.payload({}));
  for (let run = 0; run < 2; run++)
    assert.is((await project.libra(['hooks', 'claude', 'prompt'], { input })).status, 1);
  await tick();
  await session.hook('stop', {});
  const [{ step, count, message }] = (await statusOf(project)).failures;
  assert.equal([step, count, message], ['prompt', 2, 'invalid hook payload: "prompt" is missing']);
  await session.prompt('One');
  assert.is((await statusOf(project)).state, 'recording');
});

test('a session with the hooks off is missed, an earlier one is history, and import gets both', async () => {
  using project = await enabled();
  age((await runUnrecorded(project)).transcript, 60);
  const missed = await runUnrecorded(project);
  const text = await textOf(project);
  assert.match(
    text,
    new RegExp(`attention[^]*missed +1 session, last ${missed.id}.*\n +not imported +1 earlier session`),
  );
  assert.match(text, '`libra import` gets missed sessions back');

  await new ClaudeSession(project).play('Recorded again');
  const resumed = await statusOf(project);
  assert.equal([resumed.state, resumed.missed.length], ['recording', 1]);
  await importSessions(project.repository);
  const after = await statusOf(project);
  assert.equal([after.missed, after.history], [[], 0]);
});

test('a stored session is missed if it goes on with the hooks off, and not for bookkeeping', async () => {
  using project = await enabled();
  const session = await new ClaudeSession(project).play('One');
  unwatch(project.repository, { agent: 'claude-code', id: session.id });
  await tick();
  session.append('{"type":"cost-state"}\n');
  assert.equal((await statusOf(project)).missed, []);
  await runUnrecorded(project, session);
  assert.is((await statusOf(project)).missed[0].id, session.id);
});

test('a session that was forgotten or cleaned is not missed', async () => {
  using project = await enabled();
  const [forgotten, cleaned] = [await runUnrecorded(project), new ClaudeSession(project)];
  cleaned.append(cleaned.line('user', 'Long ago', { timestamp: '2020-01-01T00:00:00.000Z' }));
  await importSessions(project.repository);
  await project.json('agent', 'session', 'forget', forgotten.id, '--yes');
  await project.json('agent', 'clean', '--older-than', '90d', '--yes');
  await runUnrecorded(project, forgotten);
  assert.not.match(project.git('for-each-ref'), cleaned.id);
  const { missed, history } = await statusOf(project);
  assert.equal([missed, history], [[], 0]);
});

test('status passes over old sessions that it has found stored, and doctor does not', async () => {
  using project = await enabled();
  const sessions = Array.from({ length: 52 }, () => new ClaudeSession(project));
  for (const [index, session] of sessions.entries()) {
    session.append(session.line('user', 'Old'));
    age(session.transcript, 100 + index);
  }
  await importSessions(project.repository);
  assert.equal((await statusOf(project)).missed, []);

  for (const session of [sessions[0], sessions[51], undefined]) await runUnrecorded(project, session);
  assert.is((await statusOf(project)).missed.length, 2);
  assert.match((await problems(project)).join(), '3 sessions ran here unrecorded');
  assert.is((await statusOf(project)).missed.length, 3);
});

test('a transcript that resume has rebuilt is not missed', async () => {
  using project = await enabled();
  const { id } = await new ClaudeSession(project).play('One');
  await project.json('agent', 'session', 'resume', id);
  assert.equal((await statusOf(project)).missed, []);
});

test('a forgotten session is not counted as private, and its mark stays for a later continuation', async () => {
  using crew = team();
  const { a } = crew;
  a.plant({ id: 'shared' });
  await a.push();
  a.plant({ id: 'kept' }, { id: 'gone' });
  for (const id of ['kept', 'gone', 'shared']) await a.json('session', 'private', id);
  for (const id of ['gone', 'shared']) await a.forget(id);

  const { sharing } = await a.json('status');
  assert.equal([sharing.private, sharing.unpushed], [1, 1]);
  assert.match((await a.libra(['session', 'private', 'gone', '--off'])).stderr, 'session gone was forgotten');
  a.plant({ id: 'resumed', records: [record('resumed', 'more', { origin: 'gone' })] });
  const pushed = await a.push();
  assert.equal(
    [changes(pushed), pushed.skipped.map(({ id }) => id).sort()],
    [['shared forgotten'], ['kept', 'resumed']],
  );
  await a.json('session', 'private', 'gone', '--off');
  assert.ok(changes(await a.push()).includes('resumed new'));
});

test.run();
