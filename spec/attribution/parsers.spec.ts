import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { commandsOf, literalWrites } from '../../lib/text/shell.ts';
import { gitBlame } from '../../lib/features/attribution/git-blame.ts';
import { CommitReader } from '../../lib/features/attribution/commit-reader.ts';
import { keyOf } from '../../lib/evidence/keys.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { sandbox } from '../support/sandbox.ts';

const from = (pieces, constraints) => fc.string({ unit: fc.constantFrom(...pieces), ...constraints });
const SHELL = ['a', ' ', '\n', '"', "'", '\\', '$', '>', '<<', '|', ';', '#', '(', 'é', 'cat'];

test('quoted words are read as sh reads them', () => {
  const single = (word) => `'${word.replaceAll("'", "'\\''")}'`;
  const double = (word) => `"${word.replaceAll(/["\\$]/g, '\\$&')}"`;
  const quoted = fc.tuple(fc.constantFrom(single, double), from(SHELL)).map(([quote, word]) => quote(word));
  const script = `printf '%s\\0' ${fc.sample(quoted, { seed: 7, numRuns: 300 }).join(' ')}`;
  const printed = spawnSync('sh', ['-c', script], { encoding: 'utf8' }).stdout.split('\0').slice(0, -1);
  assert.is(printed.length, 300);
  assert.equal(commandsOf(script)[0].words.slice(2), printed);
});

test("a here-document's text is written, and never taken for commands", () => {
  const property = fc.property(from(SHELL), (body) => {
    const commands = commandsOf(`cat <<'END' > out.txt\n${body}\nEND\nls`);
    assert.equal(
      commands.map(({ words }) => words),
      [['cat'], ['ls']],
    );
    assert.equal(literalWrites(commands[0]), [{ path: 'out.txt', appends: false, text: `${body}\n` }]);
  });
  fc.assert(property, { seed: 7 });
});

test('diffs and blames of odd names and lines give each line its place', async () => {
  using project = sandbox();
  const name = from(['a', ' ', '"', '\\', 'é', '\t', '\n', '*', ':', '-'], { minLength: 1, maxLength: 5 });
  const line = from(['x', '++ b/y', '-- a/y', '@@ ', 'diff --git ', '\r', '\u2028', '\t', '\\', 'f'.repeat(40)], {
    maxLength: 2,
  });
  const lines = fc.array(fc.tuple(line, fc.integer({ min: 0, max: 12 })), { minLength: 1, maxLength: 60, size: 'max' });
  const files = new Map(fc.sample(fc.tuple(name, lines), { seed: 7, numRuns: 12 }));
  const version = (entries, without) => entries.flatMap(([content, lot]) => (lot === without ? [] : content));
  const commitAll = (without) => {
    for (const [path, entries] of files) project.write(path, [...version(entries, without), 'last'].join('\n'));
    return project.commit();
  };
  commitAll(0);
  const oid = commitAll(1);

  using store = new TraceStore(project.repository);
  const history = new CommitReader(store, assert.unreachable);
  const changes = (await history.changes([await history.commit(oid)], [...files.keys()])).get(oid);
  assert.ok(changes.length > 5);
  for (const { path, lines: parsed } of changes) {
    const expected = [...version(files.get(path), 1), 'last'];
    const blame = await gitBlame(project.repository, path, []);
    assert.equal(
      blame.map(({ text }) => keyOf(text)),
      expected.map(keyOf),
    );
    assert.equal(new Set(blame.map((one) => one.version.path)), new Set([path]));
    for (const { number, key } of parsed.filter((one) => one.number > 0)) assert.is(key, keyOf(expected[number - 1]));
    assert.equal(
      parsed.filter(({ added }) => added).map(({ number }) => number),
      blame.filter((one) => one.version.oid === oid).map((one) => one.line),
    );
  }
});

test.run();
