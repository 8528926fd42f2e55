import { readdirSync, readFileSync, statSync, utimesSync, watch } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readFailures } from '../../lib/store/failures.ts';
import { ofKind } from '../support/capture.ts';
import { addBallast, SnapshotSession, treeOf } from '../support/checkpoints.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { eventually, sandbox } from '../support/sandbox.ts';

const checkpoint = (project, ...args) => project.json('agent', 'checkpoint', ...args);

test('shell edits are listed and taken back, hand edits can be got back, and git never notices', async () => {
  using project = sandbox();
  project.write('.gitignore', 'node_modules\n');
  project.write('old.txt', 'old\n');
  addBallast(project);
  project.commit();
  project.write('staged.txt', 'staged\n');
  project.git('add', 'staged.txt');
  utimesSync(project.path('old.txt'), 1, 1);
  project.write('node_modules/a/index.js', 'ignored');
  const index = () => [readFileSync(project.path('.git/index'), 'hex'), statSync(project.path('.git/index')).ctimeMs];
  const [indexBefore, before, touched] = [index(), treeOf(project.dir), new Set()];
  watch(project.path('.git'), (_, name) => touched.add(name)).unref();

  const session = new ClaudeSession(project, { built: true });
  await session.hook('session-start');
  await session.prompt('Tidy up');
  await checkpoint(project, 'list');
  await session.shell("sed -i.bak s/hello/bye/ README.md && rm README.md.bak old.txt && cat > new.txt <<'E'\nnew\nE");
  await session.stop();
  await session.hook('session-end');
  const { checkpoints } = await checkpoint(project, 'list');
  const [{ id, session_id, turn, files }] = checkpoints;
  assert.equal([checkpoints.length, session_id, turn, files], [1, session.id, 1, ['README.md', 'new.txt', 'old.txt']]);

  project.write('new.txt', 'by hand\n');
  const present = treeOf(project.dir);
  const preview = await project.libra(['agent', 'checkpoint', 'rewind', id.slice(0, 4), '--before']);
  assert.match(
    preview.stdout,
    '  restore  README.md\n  delete   new.txt  (also changed since this turn)\n  create   old.txt\n\nNothing was changed.',
  );
  assert.equal(treeOf(project.dir), present);

  const { stdout } = await project.libra(['agent', 'checkpoint', 'rewind', id, '--before', '--apply']);
  assert.equal(treeOf(project.dir), before);
  await project.json(.../To undo: libra (.*)/.exec(stdout)[1].split(' '));
  assert.equal(treeOf(project.dir), present);

  assert.equal(index(), indexBefore);
  assert.equal(
    [...touched].filter((name) => /index|HEAD/.test(name)),
    [],
  );
  const store = project.path('.git/libra/snapshots');
  for (const name of ['', ...readdirSync(store, { recursive: true })])
    assert.is(statSync(`${store}/${name}`).mode & 0o77, 0);
  assert.not.match(project.git('cat-file', '--batch-all-objects', '--batch'), 'by hand');
});

test('a huge ignored folder is never entered', async () => {
  using project = sandbox();
  project.write('.gitignore', 'node_modules\n');
  for (let count = 0; count < 50; count++) project.write(`node_modules/package-${count}/index.js`, 'ignored');
  utimesSync(project.path('node_modules'), 1, 1);

  await new SnapshotSession(project).checkpoint();

  // Listing a folder moves an access time that is this old, even with `relatime`.
  assert.is(statSync(project.path('node_modules')).atimeMs, 1000);
  assert.not.match(project.everythingStored(), 'package-');
});

test('a teammate can list, show, diff and export a pulled checkpoint, but not rewind it', async () => {
  using project = sandbox();
  project.git('clone', '--quiet', '.', '../teammate');
  const { id } = await new SnapshotSession(project).checkpoint(
    () => project.write('a\x1b[2J.txt', 'one\r\n\x1b[2J\n'),
    'Add a',
  );
  const teammate = project.at('../teammate');
  teammate.git('fetch', '--quiet', 'origin', 'refs/libra/*:refs/libra/*');
  const run = (...args) => teammate.libra(['agent', 'checkpoint', ...args]);

  const [list, show, diff, patch, jsonl, rewind] = await Promise.all([
    run('list'),
    run('show', id),
    run('diff', id),
    run('export', id, '-o', '../turn.patch'),
    run('export', id, '--format', 'jsonl'),
    run('rewind', id, '--apply'),
  ]);

  assert.match(list.stdout, new RegExp(`${id} .* 1 +1 +no +Add a`));
  assert.match(show.stdout, 'Prompt\n  Add a\n\nReply\n  Done.\n\n1 file changed');
  assert.match(diff.stdout, '+one\r\n');
  for (const { stdout } of [show, diff, patch, jsonl]) assert.not.match(stdout, '\x1b');
  assert.equal(ofKind(jsonl.stdout.trim().split('\n').map(JSON.parse), 'checkpoint').length, 1);
  assert.is(rewind.status, 128);
  assert.match(rewind.stderr, 'has no snapshot in this clone');
  teammate.git('apply', '../turn.patch');
  assert.equal(treeOf(teammate.dir), treeOf(project.dir));
});

test('a snapshot that fails is logged, and the session is sealed all the same', async () => {
  using project = sandbox();
  project.write('.git/libra/snapshots', 'not a folder');
  await new ClaudeSession(project, { built: true }).prompt('Work');

  await eventually(() => project.git('for-each-ref', 'refs/libra/traces'), 'the seal');

  assert.equal(
    readFailures(project.repository).map(({ step }) => step),
    ['checkpoint'],
  );
});

test.run();
