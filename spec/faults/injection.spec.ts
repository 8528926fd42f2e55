import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sealSession } from '../../lib/capture/seal.ts';
import { listJournal } from '../../lib/store/journal-reader.ts';
import { tidy } from '../../lib/store/tidy.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { listFolder } from '../../lib/support/files.ts';
import { journal } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';
import { withFaults } from './failing-fs.ts';
import { age, assertFsckClean, storedRecords } from './support.ts';

/** When every later operation fails too, nothing is cleaned up: the files are as a kill would leave them. */
const FAULTS = { 'fails alone': 0, 'fails with all that follow it': Infinity };

/** In place of waiting for them to go stale. */
function ageLocks(project) {
  for (const folder of ['.git', '.git/libra/locks', '.git/refs/libra/traces/claude-code']) {
    const locks = listFolder(project.path(folder)).filter((name) => folder.endsWith('locks') || name.endsWith('.lock'));
    for (const name of locks) age(project.path(folder, name), 20);
  }
}

for (const [fault, further] of Object.entries(FAULTS)) {
  test(`a seal recovers when each of its file operations in turn ${fault}`, async () => {
    using project = sandbox();
    using store = new TraceStore(project.repository);
    const session = await new ClaudeSession(project).play('Start');
    const key = { agent: 'claude-code', id: session.id };
    const expected = [];
    let step = 0;
    for (let isReached = true; isReached;) {
      expected.push(`hook ${++step}`, `transcript ${step}`);
      const call = { tool_name: 'Bash', tool_use_id: `hook ${step}` };
      journal(project, 'claude', 'tool-use', session.payload(call));
      session.append(session.line('assistant', [{ type: 'text', text: `transcript ${step}` }]));
      isReached = await withFaults(step, step + further, () => sealSession(store, key));
      ageLocks(project);
      await sealSession(store, key);
      assert.equal(listJournal(project.repository), []);
    }

    assert.ok(step > 40, `a seal made only ${step} file operations`);
    const stored = storedRecords(project, session.id).map(({ text, tool }) => tool?.id ?? text);
    assert.equal(stored.filter((mark) => /^(?:hook|transcript) /.test(mark)).sort(), expected.sort());
    assert.is((await session.read()).summary.tool_calls, step);
    assertFsckClean(project);
  });
}

test('tidying can be cut off part of the way', async () => {
  using project = sandbox();
  project.git('pack-refs', '--all');
  using store = new TraceStore(project.repository);
  const session = new ClaudeSession(project);
  const usersObjects = Number.parseInt(project.git('count-objects'));
  let turns = 0;
  // Most of its operations list one more folder of objects.
  for (let step = 1, isReached = true; isReached; step += step < 60 ? 3 : 40) {
    await session.prompt(`Turn ${++turns}`);
    const refs = project.git('show-ref');
    isReached = await withFaults(step, Infinity, () => tidy(store, { force: true }));
    assert.is(project.git('show-ref'), refs);
    ageLocks(project);
  }
  assert.ok(turns > 20, `tidying was cut off only ${turns} times`);
  assert.is((await session.read()).events.length, turns);
  assertFsckClean(project);
  // The last tidy ran to its end: it has found every object that the others left, and holds no lock of git's.
  assert.is(Number.parseInt(project.git('count-objects')), usersObjects);
  project.git('pack-refs', '--all');
});

test.run();
