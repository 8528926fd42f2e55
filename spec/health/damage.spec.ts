import { rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { commitSession } from '../../lib/store/commit.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { assertFsckClean, corrupt, objectPath } from '../faults/support.ts';
import { ofKind } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { assertRepairs, enabled, problems } from './support.ts';

const REF = 'refs/libra/traces/claude-code/one';
const NO_OBJECT = `${'1'.repeat(40)}\n`;

/** Commits one more file to the session, or another version of one. */
function plant(project, path, text) {
  const scratch = project.at('.', { GIT_INDEX_FILE: project.path('../index') });
  project.write(path, text);
  scratch.git('read-tree', REF);
  scratch.git('add', path);
  project.git('update-ref', REF, project.git('commit-tree', '-p', REF, '-m', 'Planted', scratch.git('write-tree')));
}

/** As `git filter-repo --path-glob '*.json'` does. */
function keepOnlySummary(project) {
  const scratch = project.at('.', { GIT_INDEX_FILE: project.path('../index') });
  scratch.git(
    'update-index',
    '--add',
    '--cacheinfo',
    `100644,${project.git('rev-parse', `${REF}:summary.json`)},summary.json`,
  );
  project.git('update-ref', REF, project.git('commit-tree', '-m', 'Filtered', scratch.git('write-tree')));
}

const segmentWith = (project, text) => project.git('grep', '-l', text, REF, '--', '*.jsonl').split('\n')[0];

/** With no transcript to fall back on, each of these still loses no event. */
const DAMAGE = {
  'a torn ref': [/its ref is torn/, (project) => project.write(`.git/${REF}`, '')],
  'a ref to a missing commit': [/commit 1+ is missing/, (project) => project.write(`.git/${REF}`, NO_OBJECT)],
  "a ref to one of the user's commits": [/is not a session's/, (project) => project.git('update-ref', REF, 'HEAD')],
  'a ref that was set back': [/lacks part of what was sealed/, (project) => project.git('update-ref', REF, `${REF}~`)],
  'a tree left with only its summary': [/its segments are gone/, keepOnlySummary],
  'a corrupt commit': [/commit \w+ is missing or corrupt/, (project) => corrupt(project, REF)],
  'a missing tree': [/tree \w+ is missing/, (project) => rmSync(objectPath(project, `${REF}^{tree}`))],
  'a hole in the history': [/blob \w+ is missing/, (project) => rmSync(objectPath(project, `${REF}~:summary.json`))],
  'a file with an odd name': [/more than plain files/, (project) => plant(project, 'odd name', 'text')],
  'an invalid summary': [/summary is missing or invalid/, (project) => plant(project, 'summary.json', '{}')],
};

for (const [name, [finding, harm]] of Object.entries(DAMAGE)) {
  test(`${name} is found, and mended with no event lost`, async () => {
    using project = await enabled();
    const session = new ClaudeSession(project, { id: 'one' });
    for (const prompt of ['One', 'Two']) await session.hook('prompt', { prompt });
    const before = await session.read();
    harm(project);
    await assertRepairs(project, finding);
    assert.equal(await session.read(), before);
    assertFsckClean(project);
  });
}

test('an invalid record is dropped, and the valid one beside it kept', async () => {
  using project = await enabled();
  const session = new ClaudeSession(project, { id: 'one' });
  await session.hook('prompt', { prompt: 'One' });
  const record = { ...JSON.parse(project.git('show', segmentWith(project, 'One'))), id: 'another', text: 'Two' };
  plant(project, 'planted.jsonl', `{"torn\n${JSON.stringify(record)}\n`);
  await assertRepairs(project, /line 1 is not a valid record/);
  const { summary, problems: skipped } = await session.read();
  assert.equal([summary.turns, skipped], [2, []]);
});

test('what a corrupt segment held comes back from the transcript', async () => {
  using project = await enabled();
  const session = await new ClaudeSession(project, { id: 'one' }).play('One', undefined, 'First reply');
  await session.play('Two');
  corrupt(project, segmentWith(project, 'First reply'));
  await assertRepairs(project, /blob \w+ is missing or corrupt/);
  assert.equal(
    ofKind((await session.read()).events, 'reply').map(({ text }) => text),
    ['First reply', 'Done.'],
  );
  assertFsckClean(project);
});

test('a ref with nothing behind it is removed, and a damaged tombstone stays a tombstone', async () => {
  using project = await enabled();
  using store = new TraceStore(project.repository);
  const summary = { v: 1, agent: 'claude-code', id: 'one', generation: 2, forgotten: true };
  await commitSession(store, { summary, parents: [], segments: [], records: [] });
  corrupt(project, `${REF}:summary.json`);
  project.write('.git/refs/libra/traces/codex/lost', NO_OBJECT);
  await assertRepairs(project, /session one is damaged/, /session lost is damaged/);
  assert.is(project.git('for-each-ref', '--format=%(refname)', 'refs/libra'), REF);
  assert.is(JSON.parse(project.git('show', `${REF}:summary.json`)).forgotten, true);
  assertFsckClean(project);
});

test('a session from a newer libra is never rewritten', async () => {
  using project = await enabled();
  await new ClaudeSession(project, { id: 'one' }).prompt('One');
  plant(project, 'planted.jsonl', '{"v":2}\n');
  const commit = project.git('rev-parse', REF);
  assert.equal(await problems(project, { repair: true }), ['session one was written by a newer libra. Upgrade libra.']);
  assert.is(project.git('rev-parse', REF), commit);
});

test.run();
