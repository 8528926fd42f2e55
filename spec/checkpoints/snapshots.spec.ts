import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, truncateSync, utimesSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { MAX_FILE_BYTES, MAX_SNAPSHOT_BYTES } from '../../lib/snapshots/limits.ts';
import { withSnapshotsLock } from '../../lib/snapshots/store/folders.ts';
import { sweep } from '../../lib/snapshots/store/sweep.ts';
import { addBallast, listed, rewound, SnapshotSession, treeOf } from '../support/checkpoints.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';

const STORE = '.git/libra/snapshots';
const onDisk = (project) =>
  Number.parseInt(execFileSync('du', ['-sk', project.path(STORE)], { encoding: 'utf8' })) * 1024;

function writeHollow(project, path, size) {
  project.write(path, '');
  truncateSync(project.path(path), size);
}

test('an edited tracked file is saved first, the rest later, and status names what is not covered', async () => {
  using project = sandbox();
  const size = MAX_SNAPSHOT_BYTES / 64;
  for (let count = 0; count < 66; count++) writeHollow(project, `data/${count}`, size);
  writeHollow(project, 'README.md', size + 1);
  writeHollow(project, 'huge', MAX_FILE_BYTES + 1);
  const session = new SnapshotSession(project);
  const uncovered = async () => (await project.json('agent', 'status')).snapshots.uncovered_files;

  await session.prompt('Work');
  const first = await uncovered();
  assert.equal([first.length, first.includes('README.md')], [5, false]);
  await session.stop();
  assert.equal(await uncovered(), ['huge']);
  assert.match((await project.libra(['agent', 'status'])).stdout, /not covered.*huge/);
});

test('the list says yes only while the rewind can be done', async () => {
  using project = sandbox();
  addBallast(project);
  project.commit();
  writeHollow(project, 'huge', MAX_FILE_BYTES + 1);
  await new SnapshotSession(project).checkpoint();
  const prospect = async () => (await listed(project)).map(({ rewind, rewindable }) => [rewind, rewindable])[0];
  assert.equal(await prospect(), ['yes', true]);

  rmSync(project.path('huge'));
  assert.equal(await prospect(), ['partly', false]);

  project.write('ballast.bin', 'changed unseen');
  project.git('commit', '--quiet', '--all', '--amend', '--no-edit');
  project.git('reflog', 'expire', '--expire=now', '--all');
  project.git('gc', '--quiet', '--prune=now');
  assert.equal(await prospect(), ['no', false]);
});

test('the store counts the disk that small files use, and a sweep keeps within its bounds', async () => {
  using project = sandbox();
  const session = new SnapshotSession(project);
  for (const pass of [1, 2, 3, 4])
    await session.checkpoint(() => Array.from({ length: 100 }, (_, at) => project.write(`gen/${at}`, `${pass} ${at}`)));
  const full = onDisk(project);
  assert.ok(Number.parseInt(project.read(`${STORE}/usage`)) > 0.9 * full);

  sweep(project.repository, { bytes: 0.7 * full, days: 30 });

  assert.ok(onDisk(project) <= 0.7 * full);
  assert.is((await listed(project))[0].rewind, 'yes');
});

test('an unchanged list of ignored names is stored once, and still protects them after a sweep', async () => {
  using project = sandbox();
  project.write('.gitignore', '*.o\n');
  for (let count = 0; count < 200; count++) project.write(`object-${count}.o`, '');
  const session = new SnapshotSession(project);
  const { id } = await session.checkpoint(() => project.write('a.txt', 'a'));
  await session.checkpoint(() => project.write('.gitignore', '*.o\n*.a\n'));
  assert.is(project.everythingStored().split('object-199.o').length, 2);

  sweep(project.repository);
  rmSync(project.path('.gitignore'));
  await rewound(project, id);

  assert.is(readdirSync(project.dir).filter((name) => name.endsWith('.o')).length, 200);
});

test('turns can be rewound while the settings are broken', async () => {
  using project = sandbox();
  project.write('.libra.json', '{ "remote": ');
  project.write('mine.txt', 'mine');
  const input = JSON.stringify(new ClaudeSession(project).payload({ prompt: 'Work' }));
  await project.libra(['hooks', 'claude', 'prompt'], { input });
  await listed(project);
  project.write('mine.txt', 'ruined');
  await project.libra(['hooks', 'claude', 'stop'], { input });

  await rewound(project, (await listed(project))[0].id, { before: true });

  assert.is(project.read('mine.txt'), 'mine');
});

for (const place of ['.claude/worktrees/feat', '../feat']) {
  test(`snapshots follow the agent into ${place} and out again`, async () => {
    using project = sandbox();
    project.git('worktree', 'add', '--quiet', '--detach', place);
    const launched = { CLAUDE_PROJECT_DIR: project.dir };
    const [main, linked] = [project.at('.', launched), project.at(place, launched)];
    const before = treeOf(linked.dir);
    const session = new SnapshotSession(main);
    await session.prompt('Work');
    await session.write('first.txt', 'in the main worktree');
    session.project = linked;
    await session.write('README.md', 'broken');
    session.project = main;
    await session.write('last.txt', 'back again');
    await session.stop();

    const checkpoints = (await listed(linked)).toReversed();
    assert.equal(
      checkpoints.map(({ turn, files, inexact, rewind }) => [turn, files, inexact, rewind]),
      [
        [1, ['first.txt'], [], 'elsewhere'],
        [1, ['README.md'], [], 'yes'],
        [1, ['last.txt'], [], 'elsewhere'],
      ],
    );
    await rewound(linked, checkpoints[1].id, { before: true });
    assert.equal(treeOf(linked.dir), before);
  });
}

test("the store's lock stays with a holder that is alive but silent", async () => {
  using project = sandbox();
  const lock = project.path('.git/libra/locks/snapshots');
  project.write(lock, String(process.ppid));
  const aMinuteAgo = new Date(Date.now() - 60_000);
  utimesSync(lock, aMinuteAgo, aMinuteAgo);

  const waiter = withSnapshotsLock(project.repository, async () => 'got it');

  assert.is(await Promise.race([waiter, sleep(300, 'waiting')]), 'waiting');
  rmSync(lock);
  assert.is(await waiter, 'got it');
});

test.run();
