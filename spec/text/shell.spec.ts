import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parseScript } from '../../lib/text/shell-parser.ts';

const commandsIn = (script) => parseScript(script).commands;
const linesIn = (script) => commandsIn(script).map(({ words }) => words.join(' '));

test('finds every command that a script runs, and no others', () => {
  const expected = {
    'a && b || c; d & e # f': ['a', 'b', 'c', 'd', 'e'],
    'if a; then b; else ! c; fi': ['a', 'b', 'c', 'fi'],
    'a "x $(b ")") `c`" \'$(d)\'': ['b )', 'c', 'a x $(b ")") `c` $(d)'],
    'diff <(a) <(b)': ['a', 'b', 'diff <(a) <(b)'],
    'a $((1 << 2))\nb': ['a $((1 << 2))', 'b'],
    "a \\\n  b#c $'d\\'\\n'": ["a b#c d'\n"],
    'a <<X; b <<"Y"\n$(c)\nX\n$(d)\nY\ne': ['a', 'b', 'c', 'e'],
    "a it's; b": ["a it's", 'b'],
    'a 5"; b $(c': ['a 5"', 'c', 'b $(c'],
  };
  for (const [script, lines] of Object.entries(expected)) assert.equal(linesIn(script), lines, script);
});

test('sets assignments and wrappers apart from the program', () => {
  const [command, bare] = commandsIn('A=1 sudo -u root env B="2 3" timeout -s KILL 5 cat "$f"; env');
  assert.equal(command.assignments, ['A=1', 'B=2 3']);
  assert.equal(command.wrappers, ['sudo', 'env', 'timeout']);
  assert.equal(command.words, ['cat', '$f']);
  assert.equal(command.spellings, ['cat', '"$f"']);
  assert.equal(bare.words, ['env']);
});

test('reads redirections in and out', () => {
  assert.equal(commandsIn('a <in >"o ut" 2>>log 2>&1 &>all')[0].redirections, [
    { mode: 'read', descriptor: 0, path: 'in' },
    { mode: 'write', descriptor: 1, path: 'o ut' },
    { mode: 'append', descriptor: 2, path: 'log' },
    { mode: 'write', descriptor: 1, path: 'all' },
  ]);
  assert.is(commandsIn('a <<< "b c"')[0].heredoc, 'b c\n');
  assert.is(commandsIn('a <<-X\n\tb\n\tX')[0].heredoc, 'b\n');
});

test('a here-document inside a quoted substitution keeps its quotes and brackets', () => {
  const [cat, git, ls] = commandsIn('git commit -m "$(cat <<\'X\'\nit\'s "done" :)\nX\n)" && ls');
  assert.is(cat.heredoc, 'it\'s "done" :)\n');
  assert.is(cat.subshell.receiver, git);
  assert.equal(ls.words, ['ls']);
});

test('links the commands of a pipeline and of a subshell', () => {
  const [a, b, c, d, e] = commandsIn('a |\n (b; (c)) | d || e');
  assert.is(b.pipedFrom, a);
  assert.is(c.subshell.parent, b.subshell);
  assert.is(d.pipedFrom, c);
  assert.equal([d.subshell, e.pipedFrom], [undefined, undefined]);
});

test('a command is found however it is nested', () => {
  const nestings = fc.constantFrom(
    (inner) => `( ${inner} )`,
    (inner) => `x "a $( ${inner} ) b"`,
    (inner) => `V=$( ${inner} ) x`,
    (inner) => `x <( ${inner} ) ')'`,
    (inner) => `if x; then ${inner}; fi`,
    (inner) => `x '|' | ${inner}`,
  );
  const property = fc.property(fc.array(nestings), (layers) => {
    const script = layers.reduce((inner, nest) => nest(inner), 'cat "a b"');
    assert.is(linesIn(script).filter((line) => line === 'cat a b').length, 1);
  });
  fc.assert(property, { seed: 7 });
});

const PIECES = [...'a \n"\'\\`$(){}<>|&;#='.split(''), '$(', '"$(', '$((', "$'", '<<a ', '<<a\n$(', 'env '];

test('any text is read, and its quoted ranges follow each other', () => {
  const property = fc.property(
    fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 40, size: 'max' }),
    (script) => {
      const { commands, quoted } = parseScript(script);
      for (const { words, spellings } of commands) assert.is(words.length, spellings.length);
      assert.ok(quoted.every(({ start, end }, index) => start < end && start >= (quoted[index - 1]?.end ?? 0)));
    },
  );
  fc.assert(property, { seed: 7, numRuns: 2000 });
});

test('no repeated piece overflows the stack or takes quadratic time', () => {
  for (const piece of PIECES) {
    const before = process.cpuUsage();
    parseScript(piece.repeat(50_000));
    assert.ok(process.cpuUsage(before).user < 2_000_000, piece);
  }
});

test.run();
