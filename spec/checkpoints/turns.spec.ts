import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { listPending } from '../../lib/snapshots/pending.ts';
import { journal } from '../support/capture.ts';
import { listed, rewound, SnapshotSession, tick, treeOf } from '../support/checkpoints.ts';
import { sandbox } from '../support/sandbox.ts';

test('what changes between the prompt and its snapshot gets its last known state, and is marked', async () => {
  using project = sandbox();
  project.write('gone.txt', 'committed');
  project.commit();
  project.write('unseen.txt', 'by hand');
  const session = new SnapshotSession(project);
  session.meanwhile = () => {
    for (const path of ['README.md', 'new.txt', 'unseen.txt']) project.write(path, 'quick\n');
    rmSync(project.path('gone.txt'));
  };
  const { id, text, inexact, inexact_text } = await session.checkpoint(() => project.write('slow.txt', 'slow\n'));
  assert.equal(inexact, ['README.md', 'gone.txt', 'new.txt', 'unseen.txt']);
  assert.not.match(text, 'quick');
  assert.match(inexact_text, '-hello\n+quick\n');

  const { exact, changes, skipped } = await rewound(project, id, { before: true });

  assert.is(exact, false);
  assert.equal(changes, [
    { path: 'README.md', action: 'restore', exact: false },
    { path: 'gone.txt', action: 'create', exact: false },
    { path: 'new.txt', action: 'delete', exact: false },
    { path: 'slow.txt', action: 'delete', exact: true },
  ]);
  assert.equal([skipped[0].path, skipped[0].reason], ['unseen.txt', 'late']);
  assert.equal([project.read('README.md'), project.read('unseen.txt')], ['hello\n', 'quick\n']);
  assert.is((await rewound(project, id)).exact, true);
});

test("what a person changes between the stop and its snapshot is not the turn's", async () => {
  using project = sandbox();
  const session = new SnapshotSession(project);
  const { id, text, inexact_text } = await session.checkpoint(() => {
    project.write('README.md', 'by the agent\n');
    session.meanwhile = () => ['README.md', 'mine.txt'].forEach((path) => project.write(path, 'by hand\n'));
  });
  assert.not.match(text + inexact_text, 'by hand');

  const { exact, skipped, inexact } = await rewound(project, id);

  assert.equal(
    [exact, skipped.map(({ path }) => path), inexact.sort()],
    [false, ['README.md'], ['README.md', 'mine.txt']],
  );
  assert.is(project.read('README.md'), 'by hand\n');
});

test('a file removed or a folder moved before it was ever seen makes the snapshot inexact', async () => {
  using project = sandbox();
  const session = new SnapshotSession(project);
  const removed = await session.checkpoint(() => {
    project.write('brief.txt', 'a');
    session.meanwhile = () => rmSync(project.path('brief.txt'));
  });
  const moved = await session.checkpoint(() => {
    project.write('old/a.txt', 'a');
    session.meanwhile = () => renameSync(project.path('old'), project.path('new'));
  });

  assert.equal((await rewound(project, removed.id, { apply: false })).inexact_folders, ['.']);
  assert.equal((await rewound(project, moved.id, { apply: false })).inexact, ['new/a.txt']);
});

test('a deletion that a slow reading saw does not count for a hook that came before it', async () => {
  using project = sandbox();
  project.write('untracked.txt', 'a');
  const [session, other] = [new SnapshotSession(project), new SnapshotSession(project)];
  await session.hook('session-start');
  session.meanwhile = async () => {
    // The other session's reading began before this request was written.
    const [{ file }] = listPending(project.repository);
    const request = readFileSync(file);
    rmSync(file);
    await tick();
    rmSync(project.path('untracked.txt'));
    await other.hook('session-start');
    writeFileSync(file, request);
    await tick();
  };

  assert.equal((await session.checkpoint()).inexact, ['untracked.txt']);
});

test('the next prompt ends an interrupted turn, whose patch leaves out what a person did since', async () => {
  using project = sandbox();
  const session = new SnapshotSession(project);
  await session.prompt('First');
  await session.shell('echo agent > agent.txt');
  await tick();
  project.write('person.txt', 'person\n');
  const atSecondPrompt = treeOf(project.dir);
  await session.play('Second', (agent) => agent.write('second.txt', 'second\n'));

  const [second, first] = await listed(project);
  assert.equal([first.turn, first.files, first.inexact], [1, ['agent.txt'], []]);
  assert.equal([second.turn, second.files], [2, ['second.txt']]);
  await rewound(project, second.id, { before: true });
  assert.equal(treeOf(project.dir), atSecondPrompt);
});

test("a compaction or a subagent's prompt starts no turn, and the session's end closes one", async () => {
  using project = sandbox();
  const session = new SnapshotSession(project);
  await session.prompt('Work');
  await session.shell('echo a > a.txt');
  await session.hook('session-start', { source: 'compact' });
  await session.hook('prompt', { prompt: 'Look', agent_id: 'sub' });
  await session.shell('echo b > b.txt');
  await session.hook('session-end');

  assert.equal(
    (await session.checkpoints()).map(({ files }) => files),
    [['a.txt', 'b.txt']],
  );
  assert.is((await session.read()).summary.state, 'ended');
});

test('a stop that is told twice gives one checkpoint, which has the time of each change', async () => {
  using project = sandbox();
  const session = new SnapshotSession(project);
  await session.play('Work', () => project.write('a.txt', 'a'));
  await session.hook('stop');

  const changedAt = new Date(statSync(project.path('a.txt')).ctimeMs).toISOString();
  assert.equal(
    (await session.checkpoints()).map(({ changed_at }) => changed_at),
    [{ 'a.txt': changedAt }],
  );
});

test('a prompt that is told twice gives one checkpoint', async () => {
  using project = sandbox();
  const session = new SnapshotSession(project);
  await session.play('Work', async () => {
    await session.hook('prompt', { prompt: 'Work' });
    await tick();
    project.write('a.txt', 'a');
  });

  assert.equal(
    (await session.checkpoints()).map(({ files }) => files),
    [['a.txt']],
  );
});

test('two sessions at once each get their own files', async () => {
  using project = sandbox();
  const [one, two] = [new SnapshotSession(project), new SnapshotSession(project)];
  await one.prompt('One');
  await two.prompt('Two');
  await one.shell('echo 1 > one.txt');
  await two.write('two.txt', '2\n');
  await one.stop();
  await two.stop();

  assert.equal(
    (await listed(project)).map(({ files }) => files),
    [['two.txt'], ['one.txt']],
  );
  assert.equal(
    (await listed(project, { session: one.id.slice(0, 8) })).map(({ files }) => files),
    [['one.txt']],
  );
  assert.equal(
    (await listed(project, { limit: 1 })).map(({ files }) => files),
    [['two.txt']],
  );
});

test('with no prompt hook, a turn starts at the prompt in the transcript', async () => {
  using project = sandbox();
  const session = new SnapshotSession(project);
  await session.hook('session-start');
  project.write('person.txt', 'person\n');
  await tick();
  session.append(session.line('user', 'Work'));
  await session.shell('echo agent > README.md');
  await session.stop();

  const [{ id, files, inexact }] = await listed(project);
  assert.equal([files, inexact], [['README.md'], ['README.md']]);
  assert.equal((await rewound(project, id, { before: true })).changes, [
    { path: 'README.md', action: 'restore', exact: false },
  ]);
});

test('a reader takes the snapshot that a killed process left', async () => {
  using project = sandbox();
  const session = new SnapshotSession(project);
  await session.prompt('Work');
  project.write('a.txt', 'a\n');
  await sleep(30);
  journal(project, 'claude', 'stop', session.payload());

  assert.equal(
    (await listed(project)).map(({ files, inexact }) => [files, inexact]),
    [[['a.txt'], []]],
  );
});

test.run();
