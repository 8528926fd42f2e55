import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { copyMarkers } from '../../lib/features/sharing/text/align.ts';
import { redactLike } from '../../lib/features/sharing/text/redact-like.ts';
import { lineOf } from '../../lib/store/segment-line.ts';

const R = '[REDACTED:custom]';

function follow(text, model) {
  const removed = new Set();
  return [copyMarkers(text.replaceAll('*', R), model.replaceAll('*', R), removed)?.replaceAll(R, '*'), ...removed];
}

test('a text loses what another redaction of it has a marker for', () => {
  assert.equal(follow('a one b two c', 'a * b * c'), ['a * b * c', 'one', 'two']);
  assert.equal(follow('* two', 'one *'), ['* *', 'two']);
  assert.equal(follow('keySECRET x', 'key* x'), ['key* x', 'SECRET']);
  assert.equal(follow('x my pass-word - y two', 'x * - y *'), ['x * - y *', 'my pass-word', 'two']);
  assert.equal(follow('*def', 'abc*'), ['*', 'def']);
  assert.equal(follow('* ZY-987654', 'QX-123456 *'), ['* *', 'ZY-987654']);
  assert.equal(follow('a*b*c tail', '* tail'), ['** tail', 'a', 'b', 'c']);
  assert.equal(follow('x * y *', 'x * y more'), ['x * y *']);
});

test('a text that is worded differently gives way to the one with more markers, and to no other', () => {
  const [hook, transcript] = ['hook', 'transcript'].map((source) => (text) => lineOf({ id: 'e', source, text }));
  const following = (text, model) => redactLike([transcript(model)], new Set())(hook(text)).fields.text;
  assert.is(following('KEY=secret', `1: KEY=${R}`), `1: KEY=${R}`);
  assert.is(following(`KEY=${R}`, `1: KEY=${R}`), `KEY=${R}`);
  assert.is(redactLike([hook(`a ${R} theirs`)], new Set())(hook('a secret mine')).fields.text, `a ${R}`);
});

test('keys and numbers follow too', () => {
  const removed = new Set();
  const model = lineOf({ id: 'e', tool: { input: { [R]: 'kept', pin: R } } });
  const { fields } = redactLike(
    [model],
    removed,
  )(lineOf({ id: 'e', tool: { input: { hidden: 'kept', pin: 123456 } } }));
  assert.equal([fields, [...removed]], [model.fields, ['hidden', '123456']]);
});

test('of two redactions of one text, the result shows no secret of either', () => {
  const words = (unit) => fc.string({ unit: fc.constantFrom(...unit), minLength: 1, maxLength: 12 });
  const part = fc.record({ plain: words('ab -=\n'), secret: words('X -'), ours: fc.boolean(), theirs: fc.boolean() });
  // Each side shows the other's secrets, which share their punctuation and none of their letters.
  const mark = (side, secret) => `X${secret}X`.replaceAll('X', side === 'ours' ? 'Y' : 'Z');
  const property = fc.property(fc.array(part, { maxLength: 8 }), (parts) => {
    const redaction = (side) =>
      parts
        .map(({ plain, secret, ...by }) => plain + (by[side] ? R : by.ours || by.theirs ? mark(side, secret) : 'c'))
        .join('');
    const result = copyMarkers(redaction('ours'), redaction('theirs'), new Set());
    assert.type(result, 'string');
    assert.not.match(result.replaceAll(R, ''), /[XYZ]/);
  });
  fc.assert(property, { seed: 8, numRuns: 2000 });
});

test.run();
