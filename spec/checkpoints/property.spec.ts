import { chmodSync, existsSync, lstatSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { folderOf } from '../../lib/snapshots/byte-paths.ts';
import { PathList } from '../../lib/snapshots/path-list.ts';
import { sweep } from '../../lib/snapshots/store/sweep.ts';
import { Clone } from '../sharing/team.ts';
import { addBallast, reverted, rewound, SnapshotSession, treeOf } from '../support/checkpoints.ts';
import { sandbox } from '../support/sandbox.ts';
import { settableClock } from './simulated.ts';

const { LIBRA_SEED = 7, LIBRA_RUNS = 4 } = process.env;
const RUNS = { seed: Number(LIBRA_SEED), numRuns: Number(LIBRA_RUNS), endOnFailure: true };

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
  await fc.assert(property, RUNS);
});

const file = fc.constantFrom('a.txt', 'b.log', 'src/c.txt', 'src/d.log');
const change = fc.oneof(
  { weight: 5, arbitrary: fc.record({ file, line: fc.constantFrom(0, 4, 8) }) },
  { weight: 1, arbitrary: fc.record({ file }) },
  { weight: 2, arbitrary: fc.record({ ignore: fc.constantFrom('', '*.log\n', 'src/\n', 'a.txt\n') }) },
);
const changes = fc.array(change, { minLength: 1, maxLength: 3 });
const action = (name, weight, fields = {}) => ({
  weight,
  arbitrary: fc.record({ name: fc.constant(name), ...fields }),
});
const actions = fc.array(
  fc.oneof(
    action('turn', 4, { changes }),
    action('hand', 5, { changes }),
    action('rewind', 5, { pick: fc.nat(), before: fc.boolean(), paths: fc.constantFrom([], [], ['src'], ['a.txt']) }),
    action('revert', 3, { pick: fc.nat() }),
    action('undo', 2, { pick: fc.nat() }),
    action('clock', 2, { by: fc.constantFrom(-86_400_000, -60_000, 60_000, 40 * 86_400_000) }),
    ...['commit', 'forget', 'pull', 'sweep'].map((name) => action(name, 1)),
  ),
  { minLength: 12, maxLength: 20 },
);

/** Plays actions, and notes with each printed undo the files that its command took out of the work tree. */
class Player {
  turns = [];
  undos = [];
  #writes = 0;

  constructor(project) {
    Object.assign(this, { project, clone: new Clone(project.dir, project.env), session: new SnapshotSession(project) });
    project.git('init', '--quiet', '--bare', '../remote.git');
    project.git('remote', 'add', 'origin', project.path('../remote.git'));
    project.git('clone', '--quiet', '../remote.git', '../teammate');
    this.teammate = new Clone(project.path('../teammate'), project.env);
  }

  hand({ changes: list }) {
    const { project } = this;
    for (const { file: name, line, ignore } of list) {
      if (ignore !== undefined) project.write('.gitignore', ignore);
      else if (line === undefined) rmSync(project.path(name), { force: true });
      else {
        const lines = existsSync(project.path(name))
          ? project.read(name).split('\n')
          : Array.from({ length: 9 }, (_, at) => `line ${at}`);
        project.write(name, lines.with(line, `write ${++this.#writes}`).join('\n'));
      }
    }
  }

  async turn(edits) {
    const before = treeOf(this.project.dir);
    const known = new Set(this.turns.map(({ id }) => id));
    await this.session.play('Work', () => this.hand(edits));
    const { id } = (await this.session.checkpoints()).find((checkpoint) => !known.has(checkpoint.id));
    this.turns.push({ id, before, after: treeOf(this.project.dir) });
  }

  async rewind({ pick, before, paths }) {
    const turn = this.turns[pick % this.turns.length];
    const result = turn && (await this.#change(() => rewound(this.project, turn.id, { before, paths })));
    const deleted = result?.changes.filter((one) => one.action === 'delete') ?? [];
    for (const { path: name } of deleted) assert.not.ok(turn[before ? 'before' : 'after'][name], `${name} is older`);
  }

  async revert({ pick }) {
    const turn = this.turns[pick % this.turns.length];
    if (turn) await this.#change(() => reverted(this.project, turn.id));
  }

  async undo({ pick }) {
    const undo = this.undos[pick % this.undos.length];
    if (undo) await this.#change(() => rewound(this.project, undo.id));
  }

  commit() {
    this.project.commit();
  }

  forget() {
    return this.#loseSnapshots(() => this.clone.forget(this.session.id));
  }

  pull() {
    return this.#loseSnapshots(async () => {
      await this.clone.push();
      await this.teammate.pull();
      await this.teammate.forget(this.session.id);
      await this.teammate.push();
      await this.clone.pull();
    });
  }

  sweep() {
    return this.#loseSnapshots(() => sweep(this.project.repository, { bytes: 0, days: 0 }));
  }

  async #loseSnapshots(work) {
    const tree = treeOf(this.project.dir);
    await work();
    assert.equal(treeOf(this.project.dir), tree);
    Object.assign(this, { turns: [], session: new SnapshotSession(this.project) });
  }

  async #change(command) {
    const before = treeOf(this.project.dir);
    const result = await command().catch((error) => {
      if (!['conflict', 'usage', 'no-snapshot'].includes(error.code)) throw error;
    });
    const after = treeOf(this.project.dir);
    if (!result) assert.equal(after, before);
    const lost = Object.entries(before).filter(([name, bytes]) => after[name] !== bytes);
    if (lost.length > 0) this.undos.push({ id: result.undo, lost });
    return result;
  }
}

test('after any sequence of actions, every byte that libra took from the work tree comes back by the printed undo', async () => {
  const property = fc.asyncProperty(changes, actions, async (first, sequence) => {
    using project = sandbox();
    using clock = settableClock();
    const player = new Player(project);
    await player.turn({ changes: first });
    for (const one of sequence) await (one.name === 'clock' ? clock.step(one.by) : player[one.name](one));
    for (const { id, lost } of player.undos) {
      await rewound(project, id);
      const tree = treeOf(project.dir);
      for (const [name, bytes] of lost) assert.is(tree[name], bytes, name);
    }
  });
  await fc.assert(property, RUNS);
});

test('a list of paths tells its folders, and how it differs from another, as plain sets do', () => {
  const all = Array.from({ length: 400 }, (_, at) => `${['', 'a/', 'a/b/', 'a.b/'][at % 4]}${at}`).sort();
  const without = fc.subarray(all, { maxLength: 3 }).map((gone) => all.filter((name) => !gone.includes(name)));
  const listOf = (names) => new PathList(names.map((name) => `${name}\0`).join(''));
  const property = fc.property(without, without, fc.array(path), (base, tracked, untracked) => {
    const listed = [...untracked, 'nested/repository/', ...tracked];
    const { added, removed } = listOf(base).compare(listOf(listed));
    assert.equal(added, new Set(listed.filter((name) => !base.includes(name))));
    assert.equal(removed, new Set(base.filter((name) => !listed.includes(name))));
    assert.equal(new Set(listOf(listed).folders()), new Set([...untracked, ...tracked].map(folderOf).filter(Boolean)));
  });
  fc.assert(property, { ...RUNS, numRuns: 50 });
});

test.run();
