import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { gistOf, saysSomething } from '../../lib/model/gist.ts';
import { headingOf } from '../../lib/model/heading.ts';

test('agreement, choices and routine steps say nothing, in contrast to any subject', () => {
  const filler = ['', 'Yes, do it!', 'option 2', 'B)', 'commit and push', '[Image #1]', '[REDACTED:token]'];
  assert.equal(filler.filter(saysSomething), []);
  const telling = ['fix lint', 'yes, but keep the cache', '修复构建'];
  assert.equal(telling.filter(saysSomething), telling);
});

test('a gist has no boilerplate or images', () => {
  assert.is(gistOf('Implement the following plan:\n\n# Cache prices\n\nFirst…'), 'Cache prices');
  assert.is(gistOf('[Image #1] why is\nthis red? [image: image/png, 12 bytes]'), 'why is this red?');
  assert.is(gistOf('#5 needs a test'), '#5 needs a test');
});

test('a bare command is joined to the subject that follows it', () => {
  const prompts = ['/review', 'ok', 'the cache branch'].map((text, seq) => ({ kind: 'prompt', at: '', seq, text }));
  assert.is(headingOf(prompts).title, '/review: the cache branch');
  assert.is(headingOf(prompts.slice(0, 2)).title, '/review');
});

test('the gist of a gist is itself, so a seal and a reader agree on a title', () => {
  const parts = fc.constantFrom(
    '# ',
    'Plan: ',
    'Implement this plan:',
    '\n',
    ' ',
    '[Image #1]',
    'word',
    'x'.repeat(60),
  );
  const prompts = fc.array(parts).map((some) => some.join(''));
  fc.assert(
    fc.property(prompts, (prompt) => gistOf(gistOf(prompt)) === gistOf(prompt)),
    { seed: 1, numRuns: 1000 },
  );
});

test.run();
