import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readFailures } from '../../lib/store/failures.ts';
import { tidy } from '../../lib/store/tidy.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';
import { age, assertFsckClean, filesUnder } from './support.ts';

async function runTidy(project, options) {
  using store = new TraceStore(project.repository);
  await tidy(store, options);
  assert.equal(readFailures(project.repository), []);
}

const looseCount = (project) => Number.parseInt(project.git('count-objects'));
const packs = (project) => readdirSync(project.path('.git/objects/pack')).filter((name) => name.endsWith('.pack'));
const looseRefs = (project) => Object.keys(filesUnder(project.path('.git/refs')));

test("our objects and refs are packed, and the user's stay exactly as they were", async () => {
  using project = sandbox();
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

test('nothing is packed until there is much of it', async () => {
  using project = sandbox();
  const session = await new ClaudeSession(project).play('One');
  await runTidy(project);
  assert.equal(packs(project), []);

  const commit = project.git('rev-parse', `refs/libra/traces/claude-code/${session.id}`);
  for (let n = 0; n < 100; n++) project.write(`.git/refs/libra/traces/codex/${n}`, `${commit}\n`);
  await runTidy(project);
  assert.equal(looseRefs(project), ['heads/main']);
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
    assert.equal([existsSync(lock), looseRefs(project).length], [isKept, isKept ? 2 : 1]);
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
