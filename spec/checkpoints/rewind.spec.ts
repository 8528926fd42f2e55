import {
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { dropSnapshots } from '../../lib/snapshots/drop.ts';
import { MAX_FILE_BYTES } from '../../lib/snapshots/limits.ts';
import { pathsWithNewStamps } from '../../lib/snapshots/scan/stamp-index.ts';
import { SnapshotStore } from '../../lib/snapshots/store/snapshot-store.ts';
import { sweep } from '../../lib/snapshots/store/sweep.ts';
import { readFailures } from '../../lib/store/failures.ts';
import { listTree } from '../../lib/support/files.ts';
import { assertFsckClean, newerGit, testIf } from '../faults/support.ts';
import { addBallast, listed, refusal, rewound, SnapshotSession, tick, treeOf } from '../support/checkpoints.ts';
import { sandbox } from '../support/sandbox.ts';

const reasons = ({ skipped }) => Object.fromEntries(skipped.map(({ path, reason }) => [path, reason]));

test('a file that was ignored then or is ignored now stays as it is, and out of the store', async () => {
  using project = sandbox();
  project.write('.gitignore', '.env\n*.log\n');
  project.write('.env', 'only-in-the-env-file');
  project.write('logs/old.log', 'log');
  project.write('notes.txt', 'first');
  const { id, files } = await new SnapshotSession(project).checkpoint(() => project.write('logs/new.txt', 'new'));
  project.write('.gitignore', 'notes.txt\n');
  project.write('notes.txt', 'second');
  assert.equal(files, ['logs/new.txt']);

  const result = await rewound(project, id, { before: true });

  assert.equal(reasons(result), { 'notes.txt': 'ignored' });
  assert.equal(Object.keys(treeOf(project.dir)), ['.env', '.gitignore', 'README.md', 'logs/old.log', 'notes.txt']);
  assert.is(project.read('notes.txt'), 'second');
  assert.not.match(project.everythingStored(), 'only-in-the-env-file');
});

test('nested repositories, files too large to save and ignored files in the way are left alone', async () => {
  using project = sandbox();
  for (const path of ['vendor/lib.js', 'big', 'out']) project.write(path, 'old');
  project.write('.gitignore', '*.o\n');
  project.commit();
  const { id } = await new SnapshotSession(project).checkpoint();
  for (const name of ['vendor', 'clone']) {
    project.write(`${name}/lib.js`, 'new');
    project.at(name).git('init', '--quiet');
  }
  truncateSync(project.path('big'), MAX_FILE_BYTES + 1);
  rmSync(project.path('out'));
  project.write('out/main.o', 'built');

  const result = await rewound(project, id);

  assert.equal(reasons(result), { big: 'cannot-save', out: 'blocked', 'vendor/lib.js': 'nested' });
  assert.equal([result.changes, result.exact], [[], false]);
  assert.equal(
    ['vendor/lib.js', 'clone/lib.js', 'out/main.o'].map((path) => project.read(path)),
    ['new', 'new', 'built'],
  );
});

test('nothing is written through a folder that has become a symlink', async () => {
  using project = sandbox();
  project.write('src/a.txt', 'ours');
  project.write('../elsewhere/a.txt', 'theirs');
  project.at('../elsewhere').git('init', '--quiet');
  project.commit();
  const { id } = await new SnapshotSession(project).checkpoint(() => {
    rmSync(project.path('src'), { recursive: true });
    symlinkSync('../elsewhere', project.path('src'));
  });

  await rewound(project, id, { before: true });

  assert.equal([project.read('src/a.txt'), project.read('../elsewhere/a.txt')], ['ours', 'theirs']);
  assert.not.match(project.everythingStored(), 'theirs');
});

test("the work tree's bytes come back where git would give others", async () => {
  using project = sandbox();
  project.git('config', 'filter.swap.clean', 'tr a-z n-za-m');
  project.git('config', 'core.autocrlf', 'input');
  project.write('.gitattributes', 'vault.txt filter=swap\n');
  project.write('vault.txt', 'plain\n');
  project.write('dos.txt', 'a\r\nb\r\n');
  project.write('hidden.txt', 'one');
  addBallast(project);
  project.commit();
  project.git('update-index', '--assume-unchanged', 'hidden.txt');
  project.write('hidden.txt', 'two');
  const before = treeOf(project.dir);
  const { id } = await new SnapshotSession(project).checkpoint((agent) => agent.shell('rm *.txt'));

  await rewound(project, id, { before: true });

  assert.equal(treeOf(project.dir), before);
});

test('a turn can be taken back after its commit is amended and pruned, and a lost blob changes nothing', async () => {
  using project = sandbox();
  project.write('edited.txt', 'first');
  project.write('later.txt', 'first, too');
  addBallast(project);
  project.commit();
  const amend = () => {
    project.git('commit', '--quiet', '--all', '--amend', '--no-edit');
    project.git('reflog', 'expire', '--expire=now', '--all');
    project.git('gc', '--quiet', '--prune=now');
  };
  const { id } = await new SnapshotSession(project).checkpoint(() => project.write('edited.txt', 'second'));
  amend();
  const { head } = await rewound(project, id, { before: true });
  assert.equal([project.read('edited.txt'), head.moved], ['first', true]);

  project.write('later.txt', 'by hand');
  amend();
  const present = treeOf(project.dir);
  const error = await refusal(rewound(project, id));

  assert.is(error.message, 'the saved bytes of later.txt are gone or damaged');
  assert.equal(treeOf(project.dir), present);
});

test('in a work tree of many files, where git picks the ones to look at, no kind of change is missed', async () => {
  using project = sandbox();
  for (let count = 0; count < 600; count++) project.write(`d${count % 60}/${count}.txt`, `${count}\n`);
  project.write('untracked.txt', 'a raw copy');
  project.write('.gitignore', '');
  project.git('add', 'd*');
  project.git('commit', '--quiet', '--message', 'Many');
  project.git('config', 'core.trustctime', 'false');
  project.git('config', 'core.fileMode', 'false');
  await sleep(1050 - (Date.now() % 1000));
  const before = treeOf(project.dir);
  const session = new SnapshotSession(project);
  const { id, files } = await session.checkpoint((agent) =>
    agent.shell(`chmod 600 d1/1.txt; rm d2/2.txt; echo new > d3/new.txt; mv d4 moved; ln -s moved d4
      touch -r d5/5.txt ../stamp; echo 6 > d5/5.txt; touch -r ../stamp d5/5.txt; echo untracked.txt > .gitignore`),
  );
  const { base } = new SnapshotStore(project.repository).recentScans()[0].tree;
  assert.equal([base.paths.length, files.length], [603, 26]);
  assert.is((await pathsWithNewStamps(project.repository, base)).length, 14);

  sweep(project.repository);
  await rewound(project, id, { before: true });

  assert.equal(treeOf(project.dir), before);
});

for (const [format, init, env] of [
  ['SHA-256', ['--object-format=sha256'], {}],
  ['SHA-256 and reftable', ['--object-format=sha256', '--ref-format=reftable'], newerGit],
]) {
  testIf(env, `with ${format}, a turn is rewound and undone from a base, copies and borrowed blobs`, async () => {
    using project = sandbox({ init, env });
    for (let count = 0; count < 600; count++) project.write(`d${count % 60}/${count}.txt`, `${count}\n`);
    const head = project.commit();
    project.write('untracked.txt', 'a raw copy');
    await sleep(1050 - (Date.now() % 1000));
    const before = treeOf(project.dir);
    const { id, files, text } = await new SnapshotSession(project).checkpoint((agent) =>
      agent.shell('echo changed > d1/1.txt; rm untracked.txt'),
    );
    assert.equal(files, ['d1/1.txt', 'untracked.txt']);
    assert.match(text, '-1\n+changed\n');
    using store = new SnapshotStore(project.repository);
    const { base } = store.recentScans()[0].tree;
    assert.equal(await pathsWithNewStamps(project.repository, base), files);
    const borrowed = project.git('rev-parse', 'HEAD:d2/2.txt');
    assert.equal([base.get('d2/2.txt').oid, store.blobs.has(borrowed)], [borrowed, false]);
    rmSync(project.path('d2/2.txt'));
    const present = treeOf(project.dir);
    sweep(project.repository);

    const result = await rewound(project, id, { before: true });

    assert.equal([treeOf(project.dir), result.exact, result.head.recorded], [before, true, head]);
    await rewound(project, result.undo);
    assert.equal(treeOf(project.dir), present);
    assertFsckClean(project);
  });
}

for (const [damage, spoil] of Object.entries({
  'is cut short': (text) => text.slice(0, 40),
  'has lost its snapshot': (text) => text.replace('"after"', '"aftes"'),
  'has a malformed entry': (text) => text.replace('["notes.txt","', '["notes.txt",0,"'),
  'names a base that is gone': (text) => text.replace('"base":""', '"base":"gone"'),
})) {
  test(`a saved state that ${damage} keeps the only copy of a file until it is deleted`, async () => {
    using project = sandbox();
    const [session, other] = [new SnapshotSession(project), new SnapshotSession(project)];
    const { id } = await session.checkpoint();
    project.write('notes.txt', 'my only copy');
    const { undo } = await rewound(project, id);
    const [path] = listTree(project.path('.git/libra/snapshots/saved'));
    const intact = readFileSync(path, 'utf8');
    writeFileSync(path, spoil(intact));
    await other.checkpoint(() => project.write('later.bin', '\0bytes from after the damage'));

    await dropSnapshots(project.repository, { agent: 'claude-code', id: other.id });

    assert.not.match(project.everythingStored(), 'bytes from after the damage');
    assert.match(readFailures(project.repository)[0].message, 'is damaged, so older raw files were kept');
    writeFileSync(path, intact);
    await rewound(project, undo);
    assert.is(project.read('notes.txt'), 'my only copy');

    writeFileSync(path, spoil(intact));
    await tick();
    assert.equal(sweep(project.repository, { bytes: Infinity, days: 0 }), [path]);
    for (const state of listTree(project.path('.git/libra/snapshots/saved'))) rmSync(state);
    sweep(project.repository, { bytes: Infinity, days: 0 });
    assert.not.match(project.everythingStored(), 'my only copy');
  });
}

test('a damaged checkpoint is refused, and damaged state between turns does not stop the next one', async () => {
  using project = sandbox();
  const session = new SnapshotSession(project);
  const { id } = await session.checkpoint(() => project.write('a.txt', 'a'));
  const records = ['sessions', 'seen'].flatMap((name) => listTree(project.path('.git/libra/snapshots', name)));
  for (const path of records.filter((record) => statSync(record).isFile()))
    writeFileSync(path, '{"layout":1,"after":{"tree":7},"latest":null}');
  project.write('.git/libra/snapshot-requests/1', '{"session":{},"at":7}');

  assert.is((await refusal(rewound(project, id))).code, 'snapshot-incomplete');
  assert.equal((await session.checkpoint(() => project.write('b.txt', 'b'))).files, ['b.txt']);
});

test('a damaged copy is never restored', async () => {
  using project = sandbox();
  const { id } = await new SnapshotSession(project).checkpoint(() => project.write('a.txt', 'whole'));
  writeFileSync(project.path('.git/libra/snapshots/blobs', project.git('hash-object', 'a.txt')), 'torn');
  project.write('a.txt', 'later');

  assert.is((await refusal(rewound(project, id))).code, 'snapshot-incomplete');
  assert.is(project.read('a.txt'), 'later');
});

test('a repository with no commit can be rewound, and another worktree is refused', async () => {
  using project = sandbox({ commit: false });
  const { id } = await new SnapshotSession(project).checkpoint(() => project.write('src/a.txt', 'a'));
  await rewound(project, id, { before: true });
  assert.equal(readdirSync(project.dir), ['.git']);

  project.commit();
  project.git('worktree', 'add', '--quiet', '../linked');
  const linked = project.at('../linked');
  assert.is((await refusal(rewound(linked, id))).code, 'other-worktree');
  const own = await new SnapshotSession(linked).checkpoint(() => linked.write('b.txt', 'b'));
  assert.equal((await rewound(linked, own.id, { before: true })).changes, [
    { path: 'b.txt', action: 'delete', exact: true },
  ]);
});

test("dropping a session removes its raw bytes, and none that another's checkpoints need", async () => {
  using project = sandbox();
  const [kept, dropped] = [new SnapshotSession(project), new SnapshotSession(project)];
  const { id } = await kept.checkpoint(() => project.write('shared.txt', 'both saw this'));
  await dropped.checkpoint(() => project.write('private.bin', '\0raw bytes of one session'));
  assert.match(project.everythingStored(), 'raw bytes of one session');

  await dropSnapshots(project.repository, { agent: 'claude-code', id: dropped.id });

  assert.not.match(project.everythingStored(), 'raw bytes of one session');
  rmSync(project.path('shared.txt'));
  await rewound(project, id);
  assert.is(project.read('shared.txt'), 'both saw this');
});

test('the oldest snapshots go when the store is full, and all when they are old', async () => {
  using project = sandbox();
  const session = new SnapshotSession(project);
  for (const fill of [1, 2, 3]) await session.checkpoint(() => project.write('data', Buffer.alloc(100_000, fill)));
  const rewindable = async () => (await listed(project)).map((checkpoint) => checkpoint.rewindable);

  sweep(project.repository, { bytes: 150_000, days: 30 });
  const [newest, , oldest] = await listed(project);
  assert.equal(await rewindable(), [true, false, false]);
  assert.is((await refusal(rewound(project, oldest.id))).code, 'no-snapshot');
  assert.is((await rewound(project, newest.id, { before: true, apply: false })).changes.length, 1);

  sweep(project.repository, { bytes: Infinity, days: 0 });
  assert.equal(await rewindable(), [false, false, false]);
  assert.equal(readdirSync(project.path('.git/libra/snapshots/blobs')), []);
  assert.ok(existsSync(project.path('data')));
});

test.run();
