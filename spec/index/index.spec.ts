import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { countUsage } from '../../lib/features/stats/count.ts';
import { findCheckpoints } from '../../lib/index/checkpoints.ts';
import { findAuthor, findWritesNamed } from '../../lib/index/evidence.ts';
import { listSessions } from '../../lib/sessions/list.ts';
import { Sessions } from '../../lib/sessions/sessions.ts';
import { localPath } from '../../lib/git/local.ts';
import { listFolder } from '../../lib/support/files.ts';
import { keepClaudeSession } from '../import/support.ts';
import { team } from '../sharing/team.ts';
import { edit, prompt, session, stamped, store, usage } from '../stats/support.ts';
import { LIBRA, sandbox } from '../support/sandbox.ts';

const folderOf = (project) => localPath(project.repository, 'cache');
const fileOf = (project) => join(folderOf(project), readdirSync(folderOf(project))[0]);
const bytesOf = (project) =>
  readdirSync(folderOf(project))
    .map((name) => readFileSync(join(folderOf(project), name), 'latin1'))
    .join();

const turn = (word, day = 2) =>
  stamped(
    [
      prompt(`Please write ${word}`, { git: { branch: 'main' } }),
      edit('app.ts', 'before', `const theValueOf = '${word}';`),
      usage(),
      { kind: 'checkpoint', id: word, files: ['app.ts'] },
    ],
    `2026-03-0${day}`,
  );

/** What every reader of the index gets, and whether any session had to be read for it. */
async function ask(project) {
  let reads = 0;
  using sessions = await Sessions.open(project.repository);
  const read = sessions.store.read.bind(sessions.store);
  sessions.store.read = (ref) => (reads++, read(ref));
  const answers = {
    list: await listSessions(sessions, { file: 'app.ts' }),
    usage: await countUsage(sessions, {}),
    rest: await sessions.query((database) => [
      findCheckpoints(database, {}).toSorted((a, b) => (a.id + a.session_id).localeCompare(b.id + b.session_id)),
      findWritesNamed(database, 'app.ts').map(({ stem, act }) => [findAuthor(database, stem), act]),
    ]),
    problems: sessions.problems,
  };
  return { answers, reads };
}

async function withSessions(count = 3) {
  const project = sandbox();
  const first = turn('shared');
  const others = Array.from({ length: count - 2 }, (_, n) => session(`s${n}`, turn(`word${n}x`)));
  await store(project, session('original', first), session('fork', [...first, ...turn('later', 3)]), ...others);
  return project;
}

test('a reader reads each session once, and then only one that has changed', async () => {
  using project = await withSessions();
  const { answers, reads } = await ask(project);
  assert.equal([answers.list.total, answers.rest[1].length, reads], [3, 3, 3]);
  assert.equal(await ask(project), { answers, reads: 0 });
  await store(project, session('s0', turn('changed')));
  assert.is((await ask(project)).reads, 1);
});

test('deleted or damaged, it gives the same answers and is then whole again', async () => {
  using project = await withSessions();
  const { answers } = await ask(project);
  const change = (edit) => (path) => writeFileSync(path, edit(readFileSync(path, 'latin1')), 'latin1');
  const unnoticed = (damage) => (path) => {
    const { atime, mtime } = statSync(path);
    damage(path);
    utimesSync(path, atime, mtime);
  };
  const damages = {
    deleted: () => rmSync(folderOf(project), { recursive: true }),
    emptied: (path) => truncateSync(path, 0),
    cut: (path) => truncateSync(path, 20_000),
    'one word changed': change((bytes) => bytes.replaceAll('write later', 'write LATER')),
    'a folder': (path) => (rmSync(path), mkdirSync(path)),
    "SQLite's lock left": (path) => mkdirSync(`${path}.lock`),
    'junk, with its time kept': unnoticed(change((bytes) => 'x'.repeat(bytes.length))),
    'cut, with its time kept': unnoticed((path) => truncateSync(path, 40_000)),
    'bad rows, with its time kept': unnoticed(change((bytes) => bytes.replaceAll('"title":', '"title"!'))),
  };
  for (const [name, damage] of Object.entries(damages)) {
    damage(fileOf(project));
    assert.equal((await ask(project)).answers, answers, name);
    await ask(project);
    assert.equal(await ask(project), { answers, reads: 0 }, name);
  }
});

test('where nothing can be written, the answers are the same', async () => {
  using project = await withSessions();
  const { answers } = await ask(project);
  // A file in a folder's place stops even root from writing.
  for (const name of ['cache', 'locks']) {
    rmSync(localPath(project.repository, name), { recursive: true, force: true });
    writeFileSync(localPath(project.repository, name), '');
    assert.equal(await ask(project), { answers, reads: 3 }, name);
  }
});

test('commands that run at once, or are killed at any moment, leave the same answers', async () => {
  using project = await withSessions(80);
  const expected = await project.json('agent', 'stats', '--by', 'session');
  const { answers } = await ask(project);
  for (const delay of [0, 2, 10, 30]) {
    rmSync(folderOf(project), { recursive: true });
    const child = spawn(process.execPath, [LIBRA, 'agent', 'stats'], { cwd: project.dir, env: project.env });
    const closed = once(child, 'close');
    while (listFolder(folderOf(project)).length === 0) await sleep(1);
    await sleep(delay);
    child.kill('SIGKILL');
    await closed;
    const together = Array.from({ length: 3 }, () => project.json('agent', 'stats', '--by', 'session'));
    assert.equal(await Promise.all(together), [expected, expected, expected]);
    assert.equal(await ask(project), { answers, reads: 0 });
  }
});

test('after any changes to a family of forks, it holds what a new index would', async () => {
  using project = sandbox();
  const turns = [2, 3, 4, 5].map((day) => turn(`day${day}`, day));
  const change = fc.tuple(fc.constantFrom('a', 'b', 'c', 'd'), fc.subarray(turns));
  for (const [id, held] of fc.sample(change, { seed: 12, numRuns: 24 })) {
    if (held.length > 0) await store(project, session(id, held.flat()));
    else project.git('update-ref', '-d', `refs/libra/traces/claude-code/${id}`);
    const { answers } = await ask(project);
    const [path, { atime, mtime }] = [fileOf(project), statSync(fileOf(project))];
    const kept = readFileSync(path);
    rmSync(path);
    assert.equal((await ask(project)).answers, answers);
    writeFileSync(path, kept);
    utimesSync(path, atime, mtime);
  }
});

test("forget, scrub and clean take a session's text out of the file, and leave the rest", async () => {
  using project = await withSessions(60);
  await store(project, session('old', [prompt('Please write ancient', { at: '2020-01-01T00:00:00.000Z' })]));
  project.write('.libra.json', JSON.stringify({ redaction: { patterns: ['word7x'] } }));
  const removals = [
    ['word3x', 'session forget s3 --yes', 1],
    ['word7x', 'scrub', 1],
    ['ancient', 'clean --older-than 2021-01-01 --yes', 0],
  ];
  for (const [word, command, changed] of removals) {
    await ask(project);
    writeFileSync(join(folderOf(project), 'cache-of-an-older-release'), word);
    assert.match(bytesOf(project), `write ${word}`);
    await project.json('agent', ...String(command).split(' '));
    assert.not.match(bytesOf(project), word);
    assert.match(bytesOf(project), 'write word4x');
    assert.is((await ask(project)).reads, changed);
  }
});

test('import and pull fill it as they go, also with sessions that have grown', async () => {
  using crew = team();
  const { a, b } = crew;
  for (const turns of [1, 2]) {
    for (const id of ['x', 'y']) keepClaudeSession(a, id, { build: (say) => [say.prompt(`Turn ${turns}`)] });
    await a.json('agent', 'import');
    await a.push();
    await b.pull();
    for (const clone of [a, b]) {
      const { answers, reads } = await ask(clone);
      assert.equal([reads, answers.usage.map(({ session }) => session.turns)], [0, [turns, turns]]);
    }
  }
});

test.run();
