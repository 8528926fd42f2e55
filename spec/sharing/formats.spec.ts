import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { checkStore } from '../../lib/features/health/checks/store.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { assertFsckClean, newerGit, testIf } from '../faults/support.ts';
import { changes, refOf, team } from './team.ts';

const SHA256 = '--object-format=sha256';
const LAYOUTS = {
  'SHA-256': { init: [SHA256], env: {} },
  'SHA-256 and reftable': { init: [SHA256, '--ref-format=reftable'], env: newerGit },
};

async function storeProblems(clone) {
  using store = new TraceStore(clone.repository);
  return (await checkStore(store)).filter(({ ok }) => !ok);
}

for (const [name, layout] of Object.entries(LAYOUTS)) {
  testIf(layout.env, `clones with ${name} push, pull, merge, scrub and forget`, async () => {
    using crew = team(layout);
    const { a, b, remote } = crew;
    a.plant(Array.from({ length: 40 }, (_, index) => ({ id: `bulk-${index}` })));
    await a.say('s', 'first QX-123456');
    await a.say('gone', 'regrettable');
    await a.push();
    assert.is((await b.pull()).sessions.length, 42);

    await a.say('s', 'second');
    await b.say('s', 'third');
    await a.scrub('QX-\\d+');
    await a.forget('gone');
    assert.equal(changes(await a.push()), ['gone forgotten', 's rewritten']);
    assert.equal(changes(await b.pull()), ['gone forgotten', 's rewritten']);
    await b.push();
    await a.pull();

    assert.equal(await a.prompts('s'), ['first [REDACTED:custom]', 'second', 'third']);
    for (const clone of [a, b, remote]) {
      assert.is(clone.traces(), remote.traces());
      assert.not.match(clone.reachable(), /QX-123456|regrettable/);
      assert.equal(await storeProblems(clone), []);
      assertFsckClean(clone);
    }
  });
}

test('in a SHA-256 clone, a ref that is cut to 40 digits is found and repaired', async () => {
  using crew = team({ init: [SHA256] });
  const { a } = crew;
  await a.say('s', 'hello');
  a.write(`.git/${refOf('s')}`, a.git('rev-parse', refOf('s')).slice(0, 40));

  const [{ message, repair }] = await storeProblems(a);
  await repair();

  assert.match(message, 'its ref is torn');
  assert.equal([await storeProblems(a), await a.prompts('s')], [[], ['hello']]);
  assertFsckClean(a);
});

for (const [ours, theirs] of [
  ['sha1', 'sha256'],
  ['sha256', 'sha1'],
]) {
  test(`a ${ours} clone says why it cannot use a ${theirs} remote, empty or not`, async () => {
    using crew = team({ init: [`--object-format=${ours}`] });
    const other = crew.make('other.git', '--bare', `--object-format=${theirs}`);
    const clone = crew.join('c', other.dir);
    const expected = `origin uses ${theirs} object ids and this clone ${ours}`;
    clone.plant({ id: 'mine' });
    const before = clone.traces();

    assert.match(await clone.push().catch(String), expected);
    other.plant({ id: 'work', ref: 'refs/heads/main' });
    assert.match(await clone.push().catch(String), expected);
    other.plant({ id: 'theirs' });
    assert.match(await clone.push().catch(String), expected);
    assert.match(await clone.pull().catch(String), expected);
    assert.is(clone.traces(), before);
  });
}

test.run();
