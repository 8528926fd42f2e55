import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { JsonDocument } from '../../lib/hookfile/json-document.ts';

const SEEDED = { seed: 7, numRuns: 300 };
const SPACES = ['', ' ', '\n', '\r\n\t', '\n\n  '];
const COMMENTS = ['/* note, */', ' // note,\n', '\n  // note\r\n'];

/** `{"list": […], "last": 0}`, with gaps drawn from `fillers` between all of its tokens. */
const documents = (fillers) =>
  fc.tuple(fc.integer({ min: 1, max: 4 }), fc.infiniteStream(fc.constantFrom(...fillers))).map(([length, gaps]) => {
    const items = Array.from({ length }, (_, n) => `{ "n" : ${n} }`);
    const text = `{ "list" : [ ${items.join(' , ')} ] , "last" : 0 }`;
    return text.replaceAll(' ', () => gaps.next().value);
  });

test('remove undoes append to the byte', () => {
  const property = fc.property(documents(SPACES), fc.jsonValue({ maxDepth: 2 }), (text, value) => {
    const document = new JsonDocument('file', text);
    const before = JSON.parse(text);
    document.append(['list'], value);
    document.append([], value, 'added');
    assert.is(
      JSON.stringify(JSON.parse(document.text)),
      JSON.stringify({ ...before, list: [...before.list, value], added: value }),
    );
    document.remove(['list', before.list.length]);
    document.remove(['added']);
    assert.is(document.text, text);
  });
  fc.assert(property, SEEDED);
});

test('remove takes one value and no comment', () => {
  const property = fc.property(documents([...SPACES, ...COMMENTS]), fc.nat(), (text, pick) => {
    const document = new JsonDocument('file', text, true);
    const { list } = parse(text);
    document.remove(['list', pick % list.length]);
    document.remove(['last']);
    assert.equal(parse(document.text), { list: list.toSpliced(pick % list.length, 1) });
    assert.is(document.text.split('note').length, text.split('note').length);
  });
  fc.assert(property, SEEDED);
});

test('of two keys with one name the last is edited, as it is the one that tools read', () => {
  const document = new JsonDocument('file', '{"a":[1],"a":[2]}');
  document.append(['a'], 3);
  assert.is(document.text, '{"a":[1],"a":[2,3]}');
});

test.run();
