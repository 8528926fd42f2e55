import { chmodSync, existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readFailures } from '../../lib/store/failures.ts';
import { renameLegacyPacks } from '../../lib/store/own-packs.ts';
import { tidy } from '../../lib/store/tidy.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';
import { withFaults } from './failing-fs.ts';
import { age, assertFsckClean, filesUnder, newerGit, testIf } from './support.ts';

async function runTidy(project, options) {
  using store = new TraceStore(project.repository);
  await tidy(store, options);
  assert.equal(readFailures(project.repository), []);
}

const looseCount = (project) => Number.parseInt(project.git('count-objects'));
const packs = (project) => readdirSync(project.path('.git/objects/pack')).filter((name) => name.endsWith('.pack'));
const looseRefs = (project) => Object.keys(filesUnder(project.path('.git/refs')));
const ourLooseRefs = (project) => looseRefs(project).filter((ref) => ref.startsWith('libra/'));

testIf(newerGit, "our objects and refs are packed, and the user's stay exactly as they were", async () => {
  using project = sandbox({ env: newerGit });
  project.git('tag', '--annotate', '--message', 'One', 'v1');
  project.git('branch', 'größe');
  project.git('pack-refs', '--all');
  project.commit('Moves a packed branch');
  const [usersObjects, usersPackedRefs] = [looseCount(project), project.read('.git/packed-refs')];
  const session = await new ClaudeSession(project).play('One');
  const refs = project.git('show-ref', '--dereference');

  await runTidy(project, { force: true });

  assert.is(looseCount(project), usersObjects);
  assert.equal(looseRefs(project), ['heads/main']);
  assert.is(project.read('.git/packed-refs').replace(/.* refs\/libra\/.*\n/, ''), usersPackedRefs);
  assert.is(project.git('show-ref', '--dereference'), refs);
  await session.play('Two');
  assert.is((await session.read()).summary.turns, 2);
  assertFsckClean(project);
});

test("with any git, the user's refs keep their values and none of their hooks runs", async () => {
  using project = sandbox();
  project.git('tag', '--annotate', '--message', 'One', 'v1');
  await new ClaudeSession(project).play('One');
  project.write('.git/hooks/reference-transaction', '#!/bin/sh\ntouch hook-ran\n');
  chmodSync(project.path('.git/hooks/reference-transaction'), 0o755);
  const refs = project.git('show-ref', '--dereference');

  await runTidy(project, { force: true });

  assert.equal([ourLooseRefs(project), project.git('show-ref', '--dereference')], [[], refs]);
  assert.not(existsSync(project.path('hook-ran')));
});

test('nothing is packed until there is much of it', async () => {
  using project = sandbox();
  const session = await new ClaudeSession(project).play('One');
  await runTidy(project);
  assert.equal(packs(project), []);

  const commit = project.git('rev-parse', `refs/libra/traces/claude-code/${session.id}`);
  for (let n = 0; n < 100; n++) project.write(`.git/refs/libra/traces/codex/${n}`, `${commit}\n`);
  await runTidy(project);
  assert.equal(ourLooseRefs(project), []);
  assert.is(project.git('for-each-ref', 'refs/libra').split('\n').length, 101);
});

test("many loose objects of the user's set off one tidy, and not one at every seal", async () => {
  using project = sandbox();
  for (let n = 10; n < 30; n++) project.write(`.git/objects/17/${String(n).repeat(19)}`, '');
  const session = new ClaudeSession(project);
  for (const prompt of ['One', 'Two']) {
    await session.prompt(prompt);
    await runTidy(project);
    assert.is(packs(project).length, 1);
  }
});

test('packs are joined, but never those that a multi-pack index names', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  let indexed;
  for (let turn = 0; turn < 9; turn++) {
    await session.prompt(`Turn ${turn}`);
    await runTidy(project, { force: true });
    if (turn > 0) continue;
    project.git('multi-pack-index', 'write');
    [indexed] = packs(project);
  }
  assert.ok(packs(project).length <= 7 && packs(project).includes(indexed), packs(project).join());
  assert.is((await session.read()).summary.turns, 9);
  assertFsckClean(project);
});

test("the user's packs are never joined", async () => {
  using project = sandbox();
  for (let n = 0; n < 8; n++) {
    project.commit(`Work ${n}`);
    project.git('repack', '-d', '--quiet');
  }
  const usersPacks = packs(project);
  const session = new ClaudeSession(project);
  for (let turn = 0; turn < 8; turn++) {
    await session.prompt(`Turn ${turn}`);
    await runTidy(project, { force: true });
  }
  const ours = packs(project).filter((name) => !usersPacks.includes(name));
  assert.is(packs(project).length - ours.length, 8);
  assert.ok(ours.length <= 6 && ours.every((name) => /^pack-[0-9a-f]{40}\.pack$/.test(name)), ours.join());
});

const packFiles = (project) => readdirSync(project.path('.git/objects/pack')).sort();

/** Packs a new session as release 0.1 did, and gives the names that the pack's files should get. */
async function withLegacyPack(project) {
  await new ClaudeSession(project).play('One');
  await runTidy(project, { force: true });
  const names = packFiles(project);
  toLegacyNames(project);
  return names;
}

function toLegacyNames(project) {
  const folder = project.path('.git/objects/pack');
  for (const name of packFiles(project))
    renameSync(`${folder}/${name}`, `${folder}/${name.replace('pack-', 'libra-')}`);
  rmSync(project.path('.git/libra/packs'), { recursive: true, force: true });
}

test("a pack of release 0.1 gets git's name, and keeps its .keep file", async () => {
  using project = sandbox();
  const names = await withLegacyPack(project);
  const keep = names[0].replace('.idx', '.keep');
  project.write(`.git/objects/pack/${keep.replace('pack-', 'libra-')}`, '');
  await runTidy(project);
  assert.equal(packFiles(project), [...names, keep].sort());
  assertFsckClean(project);
});

test('a pack keeps its old name too for as long as a multi-pack index uses it', async () => {
  using project = sandbox();
  const names = await withLegacyPack(project);
  project.git('multi-pack-index', 'write');
  const before = packFiles(project);
  await runTidy(project);
  assert.equal(packFiles(project), [...before, ...names]);
  assertFsckClean(project);

  rmSync(project.path('.git/objects/pack/multi-pack-index'));
  await runTidy(project, { force: true });
  assert.equal(packFiles(project), names);
});

test('renaming a pack can be cut off at any point', async () => {
  using project = sandbox();
  const names = await withLegacyPack(project);
  let step = 0;
  for (let isReached = true; isReached; toLegacyNames(project)) {
    const { repository } = project;
    isReached = await withFaults(++step, Infinity, () => renameLegacyPacks(repository));
    assertFsckClean(project);
    await runTidy(project, { force: true });
    assert.equal(packFiles(project), names);
  }
  assert.ok(step > 10, `renaming made only ${step} file operations`);
});

test("git's lock of packed-refs is respected, and that of a killed libra is cleared", async () => {
  using project = sandbox();
  await new ClaudeSession(project).prompt('One');
  const lock = project.path('.git/packed-refs.lock');
  for (const [mode, isKept] of [
    [0o644, true],
    [0o400, false],
  ]) {
    project.write(lock, '');
    chmodSync(lock, mode);
    age(lock, 5);
    await runTidy(project, { force: true });
    assert.equal([existsSync(lock), ourLooseRefs(project).length], [isKept, isKept ? 1 : 0]);
  }
});

test("old temporary files of ours are cleared, and neither new ones nor git's", async () => {
  using project = sandbox();
  const old = [
    'objects/tmp_libra_a',
    'tmp_libra_b',
    'libra/journal/c.jsonl.x.tmp',
    'libra/locks/d',
    'refs/libra/traces/codex/g.lock',
  ];
  const kept = ['objects/tmp_obj_e', 'objects/tmp_libra_f'];
  for (const name of [...old, ...kept]) project.write(`.git/${name}`, '');
  for (const name of [...old, kept[0]]) age(project.path('.git', name), 120);
  await runTidy(project);
  assert.equal(
    [...old, ...kept].filter((name) => existsSync(project.path('.git', name))),
    kept,
  );
});

test.run();
