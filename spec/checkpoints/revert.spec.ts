import { chmodSync, existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { listed, refusal, reverted, rewound, SnapshotSession, treeOf } from '../support/checkpoints.ts';
import { sandbox } from '../support/sandbox.ts';
import { settableClock } from './simulated.ts';

const lines = (changes = {}) => Array.from({ length: 12 }, (_, at) => `${changes[at] ?? `line ${at}`}\r\n`).join('');
const undone = async (session) =>
  (await session.read()).turns.filter((turn) => turn.undone).map(({ number }) => number);

test('a revert takes back one turn, keeps later turns and hand edits, and can be undone', async () => {
  using project = sandbox();
  project.write('app.txt', lines());
  project.write('private/old.txt', 'old\n');
  chmodSync(project.path('private'), 0o700);
  const session = new SnapshotSession(project);
  const { id } = await session.checkpoint(() => {
    project.write('app.txt', lines({ 1: 'first' }));
    project.write('new.txt', 'new\n');
    rmSync(project.path('private'), { recursive: true });
  });
  await session.checkpoint(() => project.write('app.txt', lines({ 1: 'first', 5: 'second' })));
  project.write('app.txt', lines({ 1: 'first', 5: 'second', 10: 'by hand' }));
  chmodSync(project.path('app.txt'), 0o755);
  project.write('mine.txt', 'mine\n');
  const present = treeOf(project.dir);

  const preview = await project.libra(['agent', 'checkpoint', 'revert', id]);
  assert.match(preview.stdout, /restore {2}app\.txt {2}\(merged.*\n {2}delete {3}new\.txt\n {2}create {3}private/);
  assert.equal([treeOf(project.dir), await undone(session)], [present, []]);

  const { undo } = await project.json('agent', 'checkpoint', 'revert', id, '--apply');
  assert.equal(Object.keys(treeOf(project.dir)), ['README.md', 'app.txt', 'mine.txt', 'private/old.txt']);
  assert.is(treeOf(project.dir)['app.txt'], `100755 ${lines({ 5: 'second', 10: 'by hand' })}`);
  assert.is(statSync(project.path('private')).mode & 0o777, 0o700);
  assert.equal(await undone(session), [1]);
  assert.equal((await reverted(project, id)).changes, []);

  await rewound(project, undo);
  assert.equal([treeOf(project.dir), await undone(session)], [present, []]);
});

test('a revert names a file that the turn ignored and overwrote, and does not call the turn undone', async () => {
  using project = sandbox();
  project.write('mine.txt', 'mine\n');
  project.write('same.txt', 'same\n');
  const session = new SnapshotSession(project);
  const { id } = await session.checkpoint(() => {
    project.write('.gitignore', 'mine.txt\nsame.txt\n');
    project.write('mine.txt', "the agent's\n");
  });

  const { skipped } = await reverted(project, id);

  assert.equal([skipped.map(({ path }) => path), await undone(session)], [['mine.txt'], []]);
  await project.json('checkpoint', 'rewind', id, '--before', '--apply');
  assert.equal([project.read('mine.txt'), project.read('same.txt')], ['mine\n', 'same\n']);
});

test('on a conflict a revert changes nothing, and names each file', async () => {
  using project = sandbox();
  for (const path of ['text', 'binary', 'gone', 'replaced', 'fine']) project.write(path, lines());
  const { id } = await new SnapshotSession(project).checkpoint(() => {
    for (const path of ['text', 'gone', 'made', 'fine']) project.write(path, lines({ 1: 'agent' }));
    project.write('binary', lines({ 1: '\0' }));
    rmSync(project.path('replaced'));
  });
  for (const path of ['text', 'made', 'replaced']) project.write(path, lines({ 1: 'by hand' }));
  project.write('binary', lines({ 1: '\0', 9: 'by hand' }));
  rmSync(project.path('gone'));
  const present = treeOf(project.dir);

  const { code, message } = await refusal(reverted(project, id));

  assert.equal([code, message.match(/(?<=^ {2})\w+/gm)], ['conflict', ['binary', 'gone', 'made', 'replaced', 'text']]);
  assert.equal([treeOf(project.dir), (await listed(project)).length], [present, 1]);
});

test('a revert leaves the work of a session that ran at the same time', async () => {
  using project = sandbox();
  const [one, two] = [new SnapshotSession(project), new SnapshotSession(project)];
  await one.prompt('One');
  await two.prompt('Two');
  await one.write('one.txt', '1\n');
  await two.write('two.txt', '2\n');
  await one.stop();
  await two.stop();

  await reverted(project, (await one.checkpoints())[0].id);

  assert.equal(Object.keys(treeOf(project.dir)), ['README.md', 'two.txt']);
});

test("a rewind that brings a reverted turn back takes its files for that turn's", async () => {
  using project = sandbox();
  const session = new SnapshotSession(project);
  const { id } = await session.checkpoint(() => ['a', 'b'].forEach((path) => project.write(path, 'first')));
  await reverted(project, id);
  project.write('b', 'by hand');

  const { changes } = await rewound(project, id, { apply: false });

  assert.equal(
    changes.map(({ path, made_by }) => [path, made_by]),
    [
      ['a', undefined],
      ['b', 'turn-and-others'],
    ],
  );
});

test("a rewind marks what is not the turn's, and with paths changes only those", async () => {
  using project = sandbox();
  const session = new SnapshotSession(project);
  const { id } = await session.checkpoint(() => ['src/a', 'src/b'].forEach((path) => project.write(path, 'first')));
  await session.checkpoint(() => project.write('later', 'second'));
  for (const path of ['src/b', 'src2/é notes']) project.write(path, 'by hand');

  const { changes } = await rewound(project, id, { before: true, apply: false });
  assert.equal(Object.fromEntries(changes.map(({ path, made_by }) => [path, made_by])), {
    later: 'other-turn',
    'src/a': undefined,
    'src/b': 'turn-and-others',
    'src2/é notes': 'no-turn',
  });
  for (const path of ['scr', '../outside'])
    assert.is((await refusal(rewound(project, id, { paths: [path] }))).code, 'usage');

  const { stdout } = await project
    .at('src2')
    .libra(['checkpoint', 'rewind', id, '--before', '--', '../src', 'é notes']);
  assert.match(stdout, `rewind ${id} --before --apply -- ../src 'é notes'`);
  await rewound(project, id, { before: true, paths: ['src/a'] });
  assert.equal([existsSync(project.path('src/a')), await undone(session)], [false, []]);
  await rewound(project, id, { before: true, paths: ['src'] });
  assert.equal([Object.keys(treeOf(project.dir)).length, await undone(session)], [3, [1]]);
});

test('every reader, and a resumed model, learns which turns were undone', async () => {
  using project = sandbox();
  const session = new SnapshotSession(project);
  await session.checkpoint(() => project.write('a.txt', 'a'));
  const { id } = await session.checkpoint(() => project.write('b.txt', 'b'));
  project.write('my-diary.txt', 'mine');
  await rewound(project, id, { before: true });
  const text = async (...args) => (await project.libra(['agent', ...args])).stdout;

  const { transcript } = await project.json('agent', 'session', 'resume', session.id);
  const told = [
    await text('session', 'show', session.id),
    await text('session', 'export', session.id, '--format', 'md'),
    await text('session', 'export', session.id, '--format', 'html'),
    readFileSync(transcript, 'utf8'),
  ];
  for (const output of told) {
    assert.match(output, 'The changes of turn 2 are undone');
    assert.not.match(output, 'diary');
  }
  assert.equal(
    (await text('checkpoint', 'list')).match(/ [12] +1 +yes +.*/g).map((row) => row.includes('(undone)')),
    [true, false],
  );
});

test('turns are undone and brought back in the order that they ran, in any session and whatever the clock says', async () => {
  using project = sandbox();
  using clock = settableClock();
  const [one, two] = [new SnapshotSession(project), new SnapshotSession(project)];
  const write = (session, text) => session.checkpoint(() => project.write('a.txt', text));
  const first = await write(one, '1');
  await clock.step(-3_600_000);
  await write(one, '2');
  await write(two, '3');
  const second = (await listed(project, { session: one.id })).find(({ turn }) => turn === 2);
  const both = async () => [await undone(one), await undone(two)];

  await rewound(project, first.id);
  assert.equal(await both(), [[2], [1]]);
  await clock.step(-3_600_000);
  const { undo } = await rewound(project, second.id);
  assert.equal([project.read('a.txt'), await both()], ['2', [[], [1]]]);
  await rewound(project, undo);
  assert.equal(await both(), [[2], [1]]);
});

test('scrub tells which versions of a file went, and a revert that needs one advises nothing futile', async () => {
  using project = sandbox();
  const session = new SnapshotSession(project);
  await session.checkpoint(() => session.write('customers/list.csv', 'Ada Lovelace, bluebird-7731\n'));
  const { id } = await session.checkpoint(() => session.shell('echo Alan Turing >> customers/list.csv'));
  project.write('.libra.json', JSON.stringify({ redaction: { neverRecord: ['customers/'] } }));

  const { stdout } = await project.libra(['scrub']);
  const { stderr } = await project.libra(['checkpoint', 'revert', id, '--apply']);

  assert.match(stdout, /older versions.*\n {2}customers.list.csv\n.*present version.*\n {2}customers.list.csv/);
  assert.match(stderr, /has no copy[^]*by hand/);
  assert.not.match(stderr, /later turns|rewind/);
});

test.run();
