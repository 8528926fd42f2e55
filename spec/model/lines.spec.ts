import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { changedLines, linesWith } from '../../lib/support/lines.ts';

const SEEDED = { seed: 1, numRuns: 1000 };
const lines = fc.uniqueArray(fc.stringMatching(/^[ab]{1,3}$/)).map((all) => all.sort());
const textOf = (all) => all.map((line) => `${line}\n`).join('');

test('the changed lines of two listings are those that only one has', () => {
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      assert.equal(changedLines(textOf(before), textOf(after)), {
        removed: before.filter((line) => !after.includes(line)),
        added: after.filter((line) => !before.includes(line)),
      });
    }),
    SEEDED,
  );
});

test('a search gives each line that holds the text, once', () => {
  fc.assert(
    fc.property(lines, fc.stringMatching(/^[ab]{0,2}$/), (all, part) => {
      assert.equal(
        [...linesWith(textOf(all), part)],
        all.filter((line) => line.includes(part)),
      );
    }),
    SEEDED,
  );
});

test.run();
