import { join } from 'node:path';
import { Hash } from 'node:crypto';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { agents, sourceOf } from '../../lib/agents/registry.ts';
import { trySeal } from '../../lib/capture/catch-up.ts';
import { importSessions } from '../../lib/capture/import/import.ts';
import { readFailures } from '../../lib/store/failures.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { claudeRecords, importText, jsonl, keepClaudeSession } from '../import/support.ts';
import { listFolder } from '../../lib/support/files.ts';
import { journal, ofKind, readSession } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { jsonLines } from '../support/recordings.ts';
import { fixture, PROJECT, sandbox } from '../support/sandbox.ts';

const IMAGE = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'aW1hZ2U=' } };
const WITH_IMAGE = [{ type: 'text', text: 'Look' }, IMAGE];
const MARKED = /^Look\n\[image: image\/png, 5 bytes, sha256:/;

/** Until it is disposed of, the code that hashes the image meets a programming error. */
function breakImageHashing() {
  const original = Object.getOwnPropertyDescriptor(Hash.prototype, 'update');
  Hash.prototype.update = function (data, ...rest) {
    if (String(data) === 'image') throw new TypeError('update is not a function');
    return original.value.call(this, data, ...rest);
  };
  return { [Symbol.dispose]: () => Object.defineProperty(Hash.prototype, 'update', original) };
}

test('a programming error in a reader fails the seal and the import visibly, and a retry loses nothing', async () => {
  using project = sandbox();
  using store = new TraceStore(project.repository);
  const session = new ClaudeSession(project);
  session.append(session.line('user', WITH_IMAGE));
  journal(project, 'claude', 'stop', session.payload({}));
  {
    using _ = breakImageHashing();
    assert.is(await trySeal(store, { agent: 'claude-code', id: session.id }), false);
    assert.is(readFailures(project.repository)[0].message, 'update is not a function');
    const { failed, skipped_lines } = await importSessions(project.repository);
    assert.equal([failed, skipped_lines], [[{ path: session.transcript, message: 'update is not a function' }], 0]);
  }

  const { events } = await session.read();

  assert.match(ofKind(events, 'prompt')[0].text, MARKED);
  assert.is(ofKind(events, 'stop').length, 1);
});

test('a threaded import keeps a prompt that holds an image', async () => {
  using project = sandbox();
  // More sessions than one batch takes, so that threads are started.
  for (let index = 0; index < 251; index++)
    keepClaudeSession(project, `s${index}`, { build: (say) => [say.prompt(WITH_IMAGE)] });

  const { imported, skipped_lines } = await project.json('agent', 'import');

  assert.equal([imported, skipped_lines], [251, 0]);
  assert.match((await readSession(project, 's0')).events[0].text, MARKED);
});

test('a record that nests beyond the stack is skipped, and the rest is read', async () => {
  using project = sandbox();
  const say = claudeRecords('deep', project.dir);
  const text = jsonl([say.prompt('Before'), say.prompt([{ type: 'other', inner: 'NESTED' }]), say.prompt('After')]);

  const { result, events } = await importText(
    project,
    'deep',
    text.replace('"NESTED"', '['.repeat(1e5) + ']'.repeat(1e5)),
  );

  assert.equal([result.skipped_lines, events.map((event) => event.text)], [1, ['Before', 'After']]);
});

/** The first transcript of JSON lines that was recorded for each agent. */
const RECORDINGS = agents.flatMap(({ name }) => {
  const file = listFolder(join(PROJECT, 'fixtures', name))
    .sort()
    .find((one) => /^run-[^.]+\.transcript\.jsonl$/.test(one));
  return file ? [[name, file]] : [];
});
const ODD_VALUES = [null, -1, '', 'file:///a%2F%', [], [null], { toString: 1 }, [{ toString: 1 }, { toString: 1 }]];

for (const [agent, file] of RECORDINGS) {
  test(`${agent}: no value in a record makes the reader throw, which would hold up the session for good`, async () => {
    using project = sandbox({ commit: false });
    const source = await sourceOf(agent);
    const records = jsonLines(fixture(`${agent}/${file}`));
    const path = project.path('odd.jsonl');
    const property = fc.asyncProperty(
      fc.integer({ min: 5, max: 60 }),
      fc.constantFrom(...ODD_VALUES),
      async (step, odd) => {
        let count = 0;
        const spoil = (key, value) => (key && key !== 'toString' && ++count % step === 0 ? odd : value);
        project.write(path, records.map((record) => `${JSON.stringify(record, spoil)}\n`).join(''));
        const { skipped } = await source.read({ path, sessionId: 'odd', budget: Infinity }, () => {});
        assert.is(skipped, 0);
      },
    );
    await fc.assert(property, { seed: 12, numRuns: 100 });
  });
}

test.run();
