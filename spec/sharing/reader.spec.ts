import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ObjectReader } from '../../lib/git/object-reader.ts';
import { isObjectId, parseCommit, parseTree } from '../../lib/git/tree.ts';
import { walkHistory } from '../../lib/store/history.ts';
import { refOfLine, TraceStore } from '../../lib/store/trace-store.ts';
import { sandbox } from '../support/sandbox.ts';
import { Clone, refOf } from './team.ts';

const head = (store, id) => store.head({ agent: 'claude-code', id });

for (const format of ['sha1', 'sha256']) {
  test(`a ${format} session is read whole, with its bad lines as problems`, async () => {
    using box = sandbox({ commit: false, init: [`--object-format=${format}`] });
    using store = new TraceStore(box.repository);
    new Clone(box.dir, box.env).plant(
      { id: 'mixed', files: { 'odd.jsonl': '{"torn\n' } },
      { id: 'gone', summary: { forgotten: true } },
      { id: 'nested', files: { 'folder/file': '' } },
    );

    const { summary, records, problems } = await store.read(await head(store, 'mixed'));

    assert.equal([summary.title, records.map(({ text }) => text)], ['hello', ['hello']]);
    assert.match(problems.join('\n'), /^segment \w{12}, line 1 is not a valid record$/);
    assert.is(await store.read(await head(store, 'gone')), undefined);
    assert.match(await store.read(await head(store, 'nested')).catch(String), 'more than plain files');
    assert.equal((await store.refs())[1], await head(store, 'mixed'));
  });

  test(`${format} trees and commits parse as git reads them, and a cut one gives only what is whole`, async () => {
    using box = sandbox({ init: [`--object-format=${format}`] });
    using store = new TraceStore(box.repository);
    for (const name of ['a b', 'ü', 'folder/file']) box.write(name, name);
    box.git('add', '--all');
    box.git('commit', '--quiet', '--date=1700000000 +0200', `--message=Two\n\nparent ${box.git('rev-parse', 'HEAD')}`);
    const [commit, tree] = await Promise.all(['HEAD', 'HEAD^{tree}'].map((name) => store.objects.read(name)));
    const shown = (placeholder) => box.git('log', '-1', `--format=${placeholder}`);
    const entries = Array.from(box.git('ls-tree', '-z', 'HEAD').matchAll(/0?(\d+) \w+ (\w+)\t([^\0]+)/g));
    const expected = entries.map(([, mode, oid, path]) => ({ mode, path, oid }));

    assert.equal(parseTree(tree), expected);
    assert.equal(parseCommit(commit.content), {
      tree: tree.oid,
      parents: [shown('%P')],
      author: 'Dev',
      authoredAt: 1_700_000_000_000,
      committedAt: shown('%ct') * 1000,
      message: `${shown('%B')}\n`,
    });
    for (let length = 0; length < tree.size; length++) {
      const whole = parseTree({ oid: tree.oid, content: tree.content.subarray(0, length) });
      assert.equal(whole, expected.slice(0, whole.length));
    }
    for (let length = 0; length < commit.size; length++) {
      assert.ok(parseCommit(commit.content.subarray(0, length)).parents.every(isObjectId));
    }
  });
}

test('a line of a listing counts only with a whole id and a name that libra would make', () => {
  const lines = [39, 40, 41, 64, 65].map((length) => `${'a'.repeat(length)} ${refOf('s')}`);
  const odd = ['', refOf('s'), `${'a'.repeat(40)} ${refOf('s/t')}`, `${'a'.repeat(40)} refs/heads/main`];
  assert.equal(
    [...lines, ...odd].flatMap((line) => refOfLine(line)?.commit.length ?? []),
    [40, 64],
  );
});

test('an object over the limit comes without its content, and those after it are whole', async () => {
  using box = sandbox({ commit: false });
  const sizes = [10, 11, 0, 300_000, 65_536, 3];
  const oids = sizes.map((size) => new Clone(box.dir, box.env).feed('\n'.repeat(size), 'hash-object', '-w', '--stdin'));
  const reader = new ObjectReader(box.repository);

  const objects = await Promise.all(oids.map((oid) => reader.read(oid, 10))).finally(() => reader.close());

  assert.equal(
    objects.map(({ size, content }) => [size, content.length]),
    sizes.map((size) => [size, size > 10 ? 0 : size]),
  );
});

test('a walk stops where it is told to, and throws damage unless asked to report it', async () => {
  using box = sandbox({ commit: false });
  using store = new TraceStore(box.repository);
  const [first, second, third] = ['One', 'Two', 'Three'].map((message) => box.commit(message));
  const text = box.git('cat-file', 'commit', third).replace('\nparent', `\nparent ${'1'.repeat(40)}\nparent`);
  const holed = new Clone(box.dir, box.env).feed(`${text}\n`, 'hash-object', '-w', '-t', 'commit', '--stdin');
  const walk = async (commit, options?) => {
    const oids = [];
    for await (const { oid } of walkHistory(store, { agent: 'codex', id: 's', commit }, options)) oids.push(oid);
    return oids;
  };
  const lost = [];

  assert.equal(await walk(third, { stopAt: (oid) => oid === first }), [third, second]);
  assert.equal(await walk(holed, { onDamage: ({ lostObject }) => lost.push(lostObject) }), [holed, second, first]);
  assert.equal(lost, ['1'.repeat(40)]);
  assert.is(await walk(holed).catch(({ code }) => code), 'damaged-session');
});

test.run();
