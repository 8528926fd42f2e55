import { chmodSync, lstatSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { addBallast, rewound, SnapshotSession, treeOf } from '../support/checkpoints.ts';
import { sandbox } from '../support/sandbox.ts';

const asBytes = (text) => Buffer.from(text).toString('latin1');
const NAMES = ['a', 'b.txt', 'with space', '-rf', '*', 'new\nline', 'q"uo\\te', ':(top)', asBytes('naïve 名前')];
// Other systems refuse a name that is not UTF-8.
if (process.platform === 'linux') NAMES.push('caf\xe9');

const path = fc.array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 2 }).map((parts) => parts.join('/'));
const content = fc.oneof(
  fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.from(bytes)),
  fc
    .tuple(
      fc.constantFrom('', '\ufeff'),
      fc.array(fc.constantFrom('one', 'twö', '\t', '$Id$'), { maxLength: 4 }),
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.constantFrom('utf8', 'utf16le', 'latin1'),
    )
    .map(([mark, lines, end, encoding]) => Buffer.from(mark + lines.join(end), encoding)),
);
const edit = fc.oneof(
  { weight: 4, arbitrary: fc.record({ path, content }) },
  { weight: 2, arbitrary: fc.record({ existing: fc.nat(), content }) },
  { weight: 1, arbitrary: fc.record({ path, target: fc.constantFrom('a', '../gone', '.') }) },
  { weight: 1, arbitrary: fc.record({ existing: fc.nat(), mode: fc.constantFrom(0o600, 0o644, 0o755, 0o700) }) },
  { weight: 1, arbitrary: fc.record({ existing: fc.nat(), path }) },
  { weight: 1, arbitrary: fc.record({ existing: fc.nat() }) },
);
const edits = fc.array(edit, { maxLength: 6 });
const history = fc.record({
  attributes: fc.constantFrom('', '* text=auto\n', '* text=auto eol=crlf\n', '* ident\n'),
  committed: fc.array(edit, { minLength: 4, maxLength: 10 }),
  turns: fc.array(fc.record({ byHand: edits, byAgent: edits, commits: fc.boolean() }), { minLength: 2, maxLength: 3 }),
  afterwards: edits,
});

function perform(project, { path, existing, content, target, mode }) {
  const at = (name) => Buffer.concat([Buffer.from(`${project.dir}/`), Buffer.from(name, 'latin1')]);
  const files = Object.keys(treeOf(project.dir)).filter((name) => !['.gitattributes', 'ballast.bin'].includes(name));
  const old = existing === undefined ? undefined : files[existing % files.length];
  if (old !== undefined && path === undefined) {
    if (!lstatSync(at(old)).isFile() || !(content ?? mode)) return rmSync(at(old));
    return content ? writeFileSync(at(old), content) : chmodSync(at(old), mode);
  }
  if (path === undefined || (existing !== undefined && old === undefined)) return undefined;
  if (old !== undefined) renameSync(at(old), at('moving'));
  const [folder, name] = path.split('/');
  if (name !== undefined && !lstatSync(at(folder), { throwIfNoEntry: false })?.isDirectory()) {
    rmSync(at(folder), { force: true });
    mkdirSync(at(folder));
  }
  rmSync(at(path), { force: true, recursive: true });
  if (old !== undefined) return renameSync(at('moving'), at(path));
  return target ? symlinkSync(target, at(path)) : writeFileSync(at(path), content);
}

test('rewinding to any checkpoint gives exactly that tree, and undoing gives exactly the tree before', async () => {
  const property = fc.asyncProperty(history, async ({ attributes, committed, turns, afterwards }) => {
    using project = sandbox();
    const change = (list) => list.forEach((one) => perform(project, one));
    project.write('.gitattributes', attributes);
    addBallast(project);
    change(committed);
    project.commit();
    const session = new SnapshotSession(project);
    const moments = [];
    for (const { byHand, byAgent, commits } of turns) {
      change(byHand);
      const before = treeOf(project.dir);
      const { id } = await session.checkpoint(() => (change(byAgent), commits && project.commit()));
      moments.push({ id, before: true, tree: before }, { id, before: false, tree: treeOf(project.dir) });
    }
    change(afterwards);
    const present = treeOf(project.dir);
    for (const { id, before, tree } of moments) {
      const { undo, exact } = await rewound(project, id, { before });
      assert.equal(treeOf(project.dir), tree);
      assert.ok(exact);
      await rewound(project, undo);
      assert.equal(treeOf(project.dir), present);
    }
  });
  const { LIBRA_SEED = 7, LIBRA_RUNS = 4 } = process.env;
  await fc.assert(property, { seed: Number(LIBRA_SEED), numRuns: Number(LIBRA_RUNS), endOnFailure: true });
});

test.run();
