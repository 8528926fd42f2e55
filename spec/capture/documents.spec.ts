import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { source } from '../../lib/agents/cline/transcript.ts';
import { readItems } from '../../lib/agents/document/items.ts';
import { withContent } from '../../lib/agents/jsonl/content.ts';
import { importSessions } from '../../lib/capture/import/import.ts';
import { ofKind, readSession } from '../support/capture.ts';
import { sandbox } from '../support/sandbox.ts';

const documentOf = (messages, indent = 2) =>
  JSON.stringify({ agent: 'lead', sessionId: 'one', messages, system_prompt: 'Be brief.' }, undefined, indent);

const replies = (count) =>
  Array.from({ length: count }, (_, index) => ({
    id: `m${index}`,
    role: 'assistant',
    content: `Reply ${index}`,
    ts: 1e12,
  }));

/** Gives a function that writes the file anew, and reads on from where the last read stopped. */
function follower(project) {
  const path = project.path('one.messages.json');
  let cursor = null;
  return async (text) => {
    project.write(path, text);
    const texts = [];
    const result = await source.read({ path, sessionId: 'one', cursor, budget: Infinity }, ({ text }) =>
      texts.push(text),
    );
    cursor = result?.cursor ?? cursor;
    return { texts, skipped: result?.skipped ?? 0 };
  };
}

test('the items of a list are those of JSON.parse, from the start and from the end of any of them', () => {
  using project = sandbox({ commit: false });
  const text = fc.string({
    unit: fc.constantFrom('a', '"', '\\', '}', ']', '\n', '\0', 'é', '😀', '\ud83d', '\udc00', '\ufeff'),
  });
  const item = fc.record({
    text,
    messages: fc.array(fc.jsonValue({ maxDepth: 2 })),
    padding: fc.nat(20_000).map((count) => 'ü'.repeat(count)),
  });
  const itemsFrom = (offset) =>
    withContent(project.path('a'), (content) => [...readItems(content, offset, 'messages')]);
  const property = fc.property(fc.array(item, { maxLength: 5 }), fc.nat(2), (items, indent) => {
    project.write('a', documentOf(items, indent));
    const [header, ...lines] = itemsFrom(0);
    assert.is(header.record.header.sessionId, 'one');
    assert.is(JSON.stringify(lines.map(({ record }) => record)), JSON.stringify(items));
    for (const [index, { end }] of lines.entries()) assert.equal(itemsFrom(end), lines.slice(index + 1));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('wherever a rewrite is cut short, nothing is lost, reported or read twice', async () => {
  using project = sandbox({ commit: false });
  const next = documentOf(replies(4));
  for (let length = 0; length < next.length; length++) {
    const read = follower(project);
    const reads = [await read(documentOf(replies(2))), await read(next.slice(0, length)), await read(next)];
    assert.equal(
      reads.flatMap(({ texts, skipped }) => (skipped ? 'skipped' : texts)),
      ['Reply 0', 'Reply 1', 'Reply 2', 'Reply 3'],
      `cut at ${length}`,
    );
  }
});

/** Until the result is disposed, opening this file fails as it does on Windows while its writer holds it. */
function lock(path) {
  const { openSync } = fs;
  const install = (open) => {
    fs.openSync = open;
    syncBuiltinESMExports();
  };
  install((file, ...rest) => {
    if (file === path) throw Object.assign(new Error('resource busy or locked'), { code: 'EBUSY', syscall: 'open' });
    return openSync(file, ...rest);
  });
  return { [Symbol.dispose]: () => install(openSync) };
}

test('a locked document is reported, and read in full once it is free', async () => {
  using project = sandbox();
  const path = project.path('../one.messages.json');
  const importAll = () => importSessions(project.repository, { path });
  project.write(path, documentOf(replies(1)));
  await importAll();
  project.write(path, documentOf(replies(3)));
  {
    using _ = lock(path);
    assert.match((await importAll()).failed[0].message, 'locked');
  }
  assert.is((await importAll()).imported, 1);
  assert.is(ofKind((await readSession(project, 'one')).events, 'reply').length, 3);
});

test('a document whose earlier items have changed or gone is read again, and damage is reported', async () => {
  using project = sandbox({ commit: false });
  const read = follower(project);
  await read(documentOf(replies(5)));
  assert.equal(await read(documentOf(replies(5).slice(4))), { texts: ['Reply 4'], skipped: 0 });
  assert.equal(await read(documentOf(replies(3)).replace('"m1"', '\0\0\0\0')), { texts: ['Reply 0'], skipped: 1 });
  assert.equal((await read(documentOf(replies(3)))).texts.slice(1), ['Reply 1', 'Reply 2']);
});

test.run();
