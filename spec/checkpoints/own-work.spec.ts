import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, renameSync, rmSync, statSync, watch } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sweep } from '../../lib/snapshots/store/sweep.ts';
import { team } from '../sharing/team.ts';
import { listed, refusal, rewound, SnapshotSession, treeOf } from '../support/checkpoints.ts';
import { LIBRA, sandbox } from '../support/sandbox.ts';
import { ignoringCase, settableClock } from './simulated.ts';

const reasons = ({ skipped }) => Object.fromEntries(skipped.map(({ path, reason }) => [path, reason]));

for (const [name, remove] of Object.entries({
  forget: (session) => ['session', 'forget', session.id, '--yes'],
  clean: () => ['clean', '--older-than', '2999-01-01', '--yes'],
})) {
  test(`what a rewind saved outlives ${name} and a sweep, and goes only when a person agrees`, async () => {
    using project = sandbox();
    const session = new SnapshotSession(project);
    const { id } = await session.checkpoint(() => project.write('a.txt', 'a'));
    project.write('thesis.md', 'my only copy');
    const { undo } = await rewound(project, id);

    assert.match((await project.libra(['agent', ...remove(session)])).stdout, `checkpoint drop ${undo}`);
    sweep(project.repository, { bytes: 0, days: 0 });
    await rewound(project, undo);
    assert.is(project.read('thesis.md'), 'my only copy');
    assert.equal(await project.sessions(), []);

    const ids = (await listed(project)).map((state) => state.id);
    const asked = await project.libra(['agent', 'checkpoint', 'drop', ...ids]);
    assert.equal([asked.status, asked.stderr.includes('thesis.md')], [129, true]);
    await project.json('agent', 'checkpoint', 'drop', ...ids, '--yes');
    assert.not.match(project.everythingStored(), 'my only copy');
  });
}

test("a teammate's forget is applied by a pull, and leaves what a rewind saved", async () => {
  using clones = team();
  const { a, b } = clones;
  const session = new SnapshotSession(a);
  const { id } = await session.checkpoint(() => a.write('a.txt', 'a'));
  await a.push();
  a.write('thesis.md', 'my only copy');
  const { undo } = await rewound(a, id, { before: true });
  await b.pull();
  await b.forget(session.id);
  await b.push();

  await a.pull();

  assert.is(a.traces(), b.traces());
  await rewound(a, undo);
  assert.is(a.read('thesis.md'), 'my only copy');
});

test('scrub takes the text out of snapshots, and names the work tree files and saved states that keep it', async () => {
  using project = sandbox();
  const session = new SnapshotSession(project);
  const write = (path) => project.write(path, `${path} bluebird-7731\n`);
  const { id } = await session.checkpoint(() => ['removed.txt', 'present.txt'].forEach(write));
  const last = await session.checkpoint(
    () => (rmSync(project.path('removed.txt')), project.write('other.txt', 'other')),
  );
  write('mine.txt');
  const { undo } = await rewound(project, last.id);
  project.write('.libra.json', JSON.stringify({ redaction: { patterns: ['bluebird-\\d+'] } }));
  const snapshots = { removed: ['removed.txt'], in_work_tree: ['present.txt'], in_saved_states: [undo] };

  assert.equal((await project.json('agent', 'scrub', '--dry-run')).snapshots, snapshots);
  assert.equal((await project.json('agent', 'scrub')).snapshots, snapshots);

  const copies = readdirSync(project.path('.git/libra/snapshots/blobs'));
  assert.not.match(copies.map((oid) => project.read(`.git/libra/snapshots/blobs/${oid}`)).join(''), 'removed.txt');
  assert.equal(reasons(await rewound(project, id)), { 'removed.txt': 'not-saved' });
  assert.not.ok(existsSync(project.path('other.txt')));
  await rewound(project, undo);
  assert.is(project.read('mine.txt'), 'mine.txt bluebird-7731\n');
});

for (const by of [-3_600_000, -3000, 3_600_000]) {
  test(`a file from before the prompt stays when the clock has moved by ${by} ms`, async () => {
    using project = sandbox();
    using clock = settableClock();
    const session = new SnapshotSession(project);
    await session.checkpoint(() => project.write('a.txt', 'a'));
    project.write('mine.txt', 'mine');
    await clock.step(by);
    const before = treeOf(project.dir);
    await session.checkpoint(() => project.write('b.txt', 'b'));
    const { id, files } = (await listed(project)).find(({ turn }) => turn === 2);

    const { exact } = await rewound(project, id, { before: true });

    assert.equal([files, exact, treeOf(project.dir)], [['b.txt'], true, before]);
  });
}

test('a second rewind keeps what the first left as ignored, and an undo restores a file that is ignored by now', async () => {
  using project = sandbox();
  const { id } = await new SnapshotSession(project).checkpoint(() => project.write('.gitignore', '.env\n'));
  project.write('.env', 'by hand');
  project.write('notes.txt', 'mine');
  const { undo } = await rewound(project, id, { before: true });
  assert.equal(reasons(await rewound(project, id, { before: true })), { '.env': 'was-ignored' });

  project.write('.git/info/exclude', 'notes.txt\n');
  project.write('notes.txt', 'newer');
  const again = await rewound(project, undo);
  assert.equal([project.read('.env'), project.read('notes.txt')], ['by hand', 'mine']);
  await rewound(project, again.undo);
  assert.is(project.read('notes.txt'), 'newer');
});

test('a rewind neither deletes what a wider sparse checkout revealed nor makes what a narrower one hides', async () => {
  using project = sandbox();
  for (const path of ['a/1', 'b/2', 'c/3']) project.write(path, path);
  project.commit();
  project.git('sparse-checkout', 'init', '--cone');
  project.git('sparse-checkout', 'set', 'a', 'c');
  const { id } = await new SnapshotSession(project).checkpoint(() => project.write('a/1', 'agent'));
  project.git('sparse-checkout', 'set', 'a', 'b');

  const result = await rewound(project, id, { before: true });

  assert.equal(
    [reasons(result), project.git('status', '--short'), project.read('b/2')],
    [{ 'c/3': 'sparse' }, '', 'b/2'],
  );
});

test('older files that came into sight stay, and those of a folder that was moved go back', async () => {
  using project = sandbox();
  project.write('../photos/1.jpg', 'photo');
  project.write('docs/a.md', 'a');
  await sleep(100);
  const { id } = await new SnapshotSession(project).checkpoint();
  renameSync(project.path('../photos'), project.path('photos'));
  renameSync(project.path('docs'), project.path('manual'));

  assert.equal(reasons(await rewound(project, id)), { 'photos/1.jpg': 'maybe-older' });
  assert.equal(Object.keys(treeOf(project.dir)), ['README.md', 'docs/a.md', 'photos/1.jpg']);
});

test("a new worktree with a removed one's name is not rewound, but can be given its files", async () => {
  using project = sandbox();
  project.git('worktree', 'add', '--quiet', '--detach', '../wt');
  const [old, fresh] = [project.at('../wt'), project.at('../other/wt')];
  const { id } = await new SnapshotSession(old).checkpoint(() => old.write('one.txt', '1'));
  project.git('worktree', 'remove', '--force', '../wt');
  project.git('worktree', 'add', '--quiet', '--detach', '../other/wt');
  fresh.write('unrelated.txt', 'mine');

  assert.is((await listed(fresh))[0].rewind, 'elsewhere');
  assert.is((await refusal(rewound(fresh, id))).code, 'other-worktree');
  assert.equal(reasons(await rewound(fresh, id, { paths: ['.'] })), { 'unrelated.txt': 'other-worktree' });
  assert.equal([fresh.read('one.txt'), fresh.read('unrelated.txt')], ['1', 'mine']);
});

for (const isTracked of [true, false]) {
  test(`where names ignore case, a rename in case only is taken back (${isTracked ? 'tracked' : 'untracked'})`, async () => {
    using project = sandbox();
    project.write('Été.md', 'summer');
    project.write('Écrits/a.md', 'a');
    if (isTracked) project.commit();
    const before = treeOf(project.dir);
    using _ = ignoringCase(project.dir);
    const { id } = await new SnapshotSession(project).checkpoint(() => {
      renameSync(project.path('Été.md'), project.path('été.md'));
      renameSync(project.path('Écrits'), project.path('écrits'));
    });
    project.write('été.md', 'by hand');
    const present = treeOf(project.dir);

    const { undo } = await rewound(project, id, { before: true });
    assert.equal(treeOf(project.dir), before);
    await rewound(project, undo);
    assert.equal(treeOf(project.dir), present);
  });
}

test("folders' permissions come back, and go again with the undo", async () => {
  using project = sandbox();
  const modes = (...paths) => paths.map((path) => statSync(project.path(path)).mode & 0o7777);
  for (const path of ['private/deep/key', 'shared/a']) project.write(path, path);
  for (const [path, mode] of Object.entries({ private: 0o700, 'private/deep': 0o2770, shared: 0o750 }))
    chmodSync(project.path(path), mode);
  const { id } = await new SnapshotSession(project).checkpoint((agent) =>
    agent.shell('rm -r private; chmod 777 shared'),
  );

  const { undo, changes } = await rewound(project, id, { before: true });

  assert.equal([modes('private', 'private/deep', 'shared'), changes.at(-1).path], [[0o700, 0o2770, 0o750], 'shared/']);
  await rewound(project, undo);
  assert.equal(modes('shared'), [0o777]);
});

test('Ctrl-C halfway prints the command that undoes it', async () => {
  using project = sandbox();
  const writeAll = (content) =>
    Array.from({ length: 400 }, (_, at) => project.write(`s/${at}`, `\0${content}`.repeat(9000)));
  writeAll('a');
  const { id } = await new SnapshotSession(project).checkpoint(() => writeAll('b'));
  project.write('mine.txt', 'mine');
  const present = treeOf(project.dir);

  const args = [LIBRA, 'agent', 'checkpoint', 'rewind', id, '--before', '--apply'];
  const child = spawn(process.execPath, args, { cwd: project.dir, env: project.env });
  const watcher = watch(project.path('s')).once('change', () => child.kill('SIGINT'));
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  watcher.close();

  assert.not.ok(existsSync(project.path('mine.txt')));
  await project.json(.../To undo: libra (.*)/.exec(stdout + stderr)[1].split(' '));
  assert.equal(treeOf(project.dir), present);
});

test.run();
