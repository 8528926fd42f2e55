import { chmodSync, mkdirSync, renameSync, statSync, symlinkSync, watch } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readFailures } from '../../lib/store/failures.ts';
import { tidy } from '../../lib/store/tidy.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { ofKind } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { eventually, run, sandbox } from '../support/sandbox.ts';
import { assertFsckClean, filesUnder, newerGit, sealersDone, testIf } from './support.ts';

async function assertRecords(project, branch = 'main') {
  const usersRefs = () => project.git('for-each-ref', 'refs/heads', 'refs/tags', 'refs/remotes');
  const before = usersRefs();
  const session = await new ClaudeSession(project).play('Write it', (turn) => turn.write('src/a.txt', 'a\n'));
  {
    using store = new TraceStore(project.repository);
    await tidy(store, { force: true });
  }
  await session.hook('session-end', {});

  const summary = JSON.parse(project.git('show', `refs/libra/traces/claude-code/${session.id}:summary.json`));
  assert.equal([summary.state, summary.turns, summary.branches], ['ended', 1, branch ? [branch] : []]);
  assert.equal(ofKind((await session.read()).events, 'tool-use')[0].files, ['src/a.txt']);
  assert.equal(readFailures(project.repository), []);
  assert.is(usersRefs(), before);
  assertFsckClean(project);
}

function clone(project, ...flags) {
  project.git('config', 'uploadpack.allowFilter', 'true');
  project.commit('More');
  project.git('clone', '--quiet', ...flags, `file://${project.dir}`, '../clone');
  return project.at('../clone');
}

function linked(project) {
  project.git('worktree', 'add', '--quiet', '-B', 'main', '--force', '../linked');
  return project.at('../linked');
}

const LAYOUTS = {
  'a linked worktree with extensions.worktreeConfig'(project) {
    project.git('config', 'extensions.worktreeConfig', 'true');
    project.git('checkout', '--quiet', '--detach');
    return linked(project);
  },
  'a worktree of a bare repository': (project) => linked(clone(project, '--bare')),
  'a shallow clone': (project) => clone(project, '--depth=1'),
  'a clone that borrows objects': (project) => clone(project, '--reference', project.dir),
  'a partial clone whose remote is out of reach'(project) {
    const partial = clone(project, '--filter=tree:0');
    renameSync(project.dir, project.path('../away'));
    return partial;
  },
  'a submodule'(project) {
    project.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', clone(project).dir, 'inner');
    return project.at('inner');
  },
  'a work tree that only GIT_DIR and GIT_WORK_TREE describe'(project) {
    renameSync(project.path('.git'), project.path('../elsewhere.git'));
    return project.at('.', { GIT_DIR: '../elsewhere.git', GIT_WORK_TREE: '.' });
  },
  'a repository with no user.name'(project) {
    project.write('../home/.gitconfig', '[user]\nuseConfigOnly = true\n[commit]\ngpgSign = true\n');
    return project;
  },
  'a repository with packed refs and objects'(project) {
    project.git('gc', '--quiet');
    return project;
  },
  'a repository behind a symlink, with a space in its path'(project) {
    renameSync(project.dir, project.path('../my prøject'));
    symlinkSync(project.path('../my prøject'), project.dir);
    return project;
  },
};

for (const [name, arrange] of Object.entries(LAYOUTS)) {
  test(`a turn is recorded in ${name}`, async () => {
    using project = sandbox();
    await assertRecords(arrange(project));
  });
}

test('a turn is recorded before the first commit', async () => {
  using project = sandbox({ commit: false });
  await assertRecords(project);
});

const FORMATS = {
  reftable: { init: ['--ref-format=reftable'], env: newerGit },
  'SHA-256': { init: ['--object-format=sha256'], env: {} },
  'SHA-256 and reftable': { init: ['--object-format=sha256', '--ref-format=reftable'], env: newerGit },
};

for (const [name, format] of Object.entries(FORMATS)) {
  testIf(format.env, `a turn is recorded in a repository with ${name}`, async () => {
    using project = sandbox(format);
    await assertRecords(project);
  });
}

test("another repository's GIT_DIR in the environment draws nothing there", async () => {
  using project = sandbox();
  const other = clone(project);
  const before = filesUnder(other.path('.git'));
  const env = { GIT_DIR: other.path('.git'), GIT_INDEX_FILE: other.path('.git/index') };
  const session = await new ClaudeSession(project.at('.', env), { built: true }).play('One');
  await sealersDone(project);
  assert.match(project.git('for-each-ref', 'refs/libra/traces'), session.id);
  assert.equal(filesUnder(other.path('.git')), before);
});

test('the sealer finds a relative GIT_DIR that was meant from a subdirectory', async () => {
  using project = sandbox();
  renameSync(project.path('.git'), project.path('../elsewhere.git'));
  mkdirSync(project.path('apps'));
  const apps = project.at('apps', { GIT_DIR: '../../elsewhere.git', GIT_WORK_TREE: '..' });
  await new ClaudeSession(apps, { built: true }).hook('session-start', {});
  await eventually(() => apps.git('for-each-ref', 'refs/libra/traces'), 'the seal', 20_000);
});

test('objects in a shared repository are readable by the group, whatever the umask', async () => {
  using project = sandbox({ init: ['--shared=group'] });
  const umask = process.umask(0o077);
  const session = await new ClaudeSession(project).play('One').finally(() => process.umask(umask));
  const ref = `refs/libra/traces/claude-code/${session.id}`;
  const object = `objects/${project.git('rev-parse', ref).replace(/../, '$&/')}`;
  const groupMay = (path) => (statSync(project.path('.git', path)).mode >> 3) & 7;
  assert.equal([object, join(object, '..'), ref, join(ref, '..')].map(groupMay), [4, 7, 6, 7]);
});

test('no hook touches the index, HEAD, branches, tags, config or git hooks, or runs a git hook', async () => {
  using project = sandbox();
  project.git('tag', 'v1');
  project.write('staged.txt', 'staged\n');
  project.git('add', 'staged.txt');
  project.write('README.md', 'touched\n');
  for (const name of ['reference-transaction', 'post-index-change', 'pre-auto-gc']) {
    project.write(`.git/hooks/${name}`, `#!/bin/sh\ntouch "${project.path('.git/hook-ran')}"\n`);
    chmodSync(project.path('.git/hooks', name), 0o755);
  }
  const usersFiles = () =>
    Object.entries(filesUnder(project.path('.git'))).filter(([path]) => !/^(?:objects|libra|refs\/libra)\//.test(path));
  const before = [usersFiles(), statSync(project.path('.git/index')).ctimeMs];
  const seen = [];
  const watcher = watch(project.path('.git'), (_, name) => seen.push(name));

  const session = new ClaudeSession(project, { built: true });
  await session.hook('session-start', {});
  await session.play('Edit', (turn) => turn.write('new.txt', 'new\n'));
  for (const verb of ['model-update', 'compaction', 'subagent-start', 'subagent-end', 'session-end']) {
    await session.hook(verb, {});
  }
  await sealersDone(project);
  watcher.close();

  assert.is((await session.read()).summary.state, 'ended');
  assert.equal([usersFiles(), statSync(project.path('.git/index')).ctimeMs], before);
  assert.ok(seen.includes('libra') && !seen.some((name) => name.startsWith('index')), seen.join());
});

test('seals and tidying lose nothing while `git gc` runs again and again', async () => {
  using project = sandbox();
  let isOver = false;
  const collector = (async () => {
    // With `--prune=now`, git itself warns that it may corrupt whatever is being written.
    while (!isOver) await run('git', ['gc', '--quiet'], { cwd: project.dir, env: project.env });
  })();
  const session = new ClaudeSession(project);
  using store = new TraceStore(project.repository);
  try {
    for (let turn = 0; turn < 8; turn++) {
      await session.play(`Turn ${turn}`);
      await tidy(store, { force: true });
    }
  } finally {
    isOver = true;
    await collector;
  }
  assert.is(ofKind((await session.read()).events, 'prompt').length, 8);
  assertFsckClean(project);
});

test.run();
