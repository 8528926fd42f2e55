import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { filesInPatch, parsePatch, sideOf } from '../../lib/text/diff.ts';
import { sandbox } from '../support/sandbox.ts';

const from = (pieces, constraints) => fc.string({ unit: fc.constantFrom(...pieces), ...constraints });
const line = from(['x', '++ b/y', '-- a/y', '@@ ', 'diff --git ', '*** Add File: z', '\r', '\\'], { maxLength: 2 });
const lines = fc.array(line, { minLength: 1 });

test("git's patch of odd names and lines gives back both sides of each file", () => {
  using project = sandbox();
  const name = from(['a', ' ', ' b/c', '"', '\\', 'é', '\t', '\n'], { minLength: 1, maxLength: 4 });
  const files = fc
    .sample(fc.tuple(name, lines, lines), { seed: 7, numRuns: 40 })
    .map(([path, before, after], index) => ({ path: `${index}-${path}.`, before, after: [...after, 'new'] }));
  for (const side of ['before', 'after']) {
    for (const file of files) project.write(file.path, `${file[side].join('\n')}\n`);
    project.commit();
  }
  const patch = project.git('diff', '--unified=99', 'HEAD~', 'HEAD');
  const sides = ({ path, hunks: [hunk] }) => [path, [sideOf(hunk, 'before'), sideOf(hunk, 'after')]];
  assert.equal(
    Object.fromEntries(parsePatch(patch).map(sides)),
    Object.fromEntries(files.map(({ path, before, after }) => [path, [before, after]])),
  );

  const firstLines = patch.split('\n').filter((text) => text.startsWith('diff --git '));
  assert.equal(
    filesInPatch(firstLines.join('\n')).map(({ path }) => path),
    parsePatch(patch).map(({ path }) => path),
  );
});

test("an apply_patch text gives back an added file's lines, and a moved file's names", () => {
  const property = fc.property(lines, (added) => {
    const [first, second] = filesInPatch(
      [
        '*** Begin Patch',
        '*** Add File: a',
        ...added.map((text) => `+${text}`),
        '*** Update File: b',
        '*** Move to: c',
        '*** End Patch',
      ].join('\n'),
    );
    assert.equal([first.oldPath, first.path, sideOf(first.hunks[0], 'after')], [undefined, 'a', added]);
    assert.equal([second.oldPath, second.path, second.hunks], ['b', 'c', []]);
  });
  fc.assert(property, { seed: 7 });
});

test.run();
