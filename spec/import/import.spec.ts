import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, utimesSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { findTranscripts, findUnimported } from '../../lib/capture/import/discover.ts';
import { GroupCommit } from '../../lib/capture/import/group-commit.ts';
import { importSessions } from '../../lib/capture/import/import.ts';
import { EMPTY_TALLY, summaryOf } from '../../lib/model/tally.ts';
import { commitSession } from '../../lib/store/commit.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { readSession } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { relocated } from '../support/recordings.ts';
import { eventually, LIBRA, sandbox } from '../support/sandbox.ts';
import { claudePath, claudeRecords, jsonl, keepClaudeSession, storedIds } from './support.ts';

const idsOf = (sessions) => sessions.map(({ id }) => id).sort();
const counts = ({ imported, unchanged, forgotten, failed }) => [imported, unchanged, forgotten, failed.length];
const rollout = (id, cwd) => jsonl([{ type: 'session_meta', payload: { id, cwd } }]);

test("finds this repository's sessions, with its worktrees and subdirectories, and no other project's", async () => {
  using project = sandbox();
  project.git('worktree', 'add', '--quiet', '../linked');
  project.git('init', '--quiet', 'vendor');
  mkdirSync(`${project.dir}-other`);
  const ours = { root: '.', below: 'apps/api', linked: '../linked', gone: '.worktrees/gone' };
  for (const [id, place] of Object.entries({ ...ours, nested: 'vendor', neighbour: '../project-other' })) {
    keepClaudeSession(project, id, { cwd: project.path(place) });
    project.write(`${project.home}/.codex/sessions/2026/01/01/${id}.jsonl`, rollout(id, project.path(place)));
  }
  project.write(claudePath(project, project.dir, 'nothing-said'), jsonl([{ type: 'summary', summary: 'Hm' }]));

  for (const agent of ['claude-code', 'codex', 'codex']) {
    const { sessions, failed } = await findTranscripts(project.repository, { agent });
    assert.equal([idsOf(sessions), failed], [Object.keys(ours).sort(), []]);
  }
});

test('a dry run lists the sessions that an import would read, and stores nothing', async () => {
  using project = sandbox();
  for (const id of ['stored', 'forgotten']) keepClaudeSession(project, id);
  await project.json('agent', 'import');
  await project.json('agent', 'session', 'forget', '--yes', 'forgotten');
  keepClaudeSession(project, 'fresh');
  const refs = project.git('for-each-ref');

  const { stdout } = await project.libra(['agent', 'import', '--dry-run']);

  assert.match(stdout, /^Would import 1 session:\n.*\nfresh +claude-code +new .*fresh\.jsonl\n$/);
  assert.is(project.git('for-each-ref'), refs);
  assert.is((await project.json('agent', 'import')).imported, 1);
});

test('enable points to the history, import redacts it, and a second import adds nothing', async () => {
  using project = sandbox();
  const token = `ghp_${'aB3dE6gH9'.repeat(4)}`;
  keepClaudeSession(project, 'one', { build: (say) => [say.prompt(`deploy with ${token}`)] });
  assert.match((await project.libra(['agent', 'enable', 'claude'])).stdout, 'Found 1 earlier session here.');

  assert.match((await project.libra(['agent', 'import'])).stdout, 'Imported 1 session.');
  const refs = project.git('for-each-ref');
  assert.is((await project.libra(['agent', 'import'])).stdout, 'Nothing new; 1 session is up to date.\n');

  assert.is(project.git('for-each-ref'), refs);
  assert.equal(await findUnimported(project.repository), []);
  assert.match(project.everythingStored(), 'deploy with');
  assert.not.match(project.everythingStored(), token);
  project.git('fsck', '--strict');
});

test('a captured session gains nothing, and one that has grown gains what is new', async () => {
  using project = sandbox();
  const session = await new ClaudeSession(project).play('Write it', (agent) => agent.write('a.txt', 'a'));
  assert.equal(counts(await importSessions(project.repository)), [0, 1, 0, 0]);

  appendFileSync(session.transcript, session.line('user', 'And more'));
  assert.equal(counts(await importSessions(project.repository)), [1, 0, 0, 0]);
  assert.is((await session.read()).summary.turns, 2);
});

test('a forgotten session is never brought back', async () => {
  using project = sandbox();
  using store = new TraceStore(project.repository);
  const path = keepClaudeSession(project, 'private');
  await importSessions(project.repository);
  const key = { agent: 'claude-code', id: 'private' };
  const summary = { ...key, v: 1, generation: 2, forgotten: true };
  const expected = (await store.head(key)).commit;
  const { commit } = await commitSession(store, { summary, expected, parents: [], segments: [], records: [] });
  appendFileSync(path, jsonl([claudeRecords('private', project.dir).prompt('More')]));

  assert.equal(counts(await importSessions(project.repository)), [0, 0, 1, 0]);
  assert.equal(counts(await importSessions(project.repository, { path })), [0, 0, 1, 0]);
  assert.is((await store.head(key)).commit, commit);
});

test('--path tells formats by content, and reports a bad file and goes on', async () => {
  using project = sandbox();
  project.write('../old/deep/renamed.txt', relocated(project, 'codex/run-basic.transcript.jsonl'));
  project.write('../old/a.jsonl', jsonl([claudeRecords('far', '/somewhere/else').prompt('Hello')]));
  project.write('../old/bad.jsonl', 'not json');
  project.write('../old/empty.jsonl', '');
  project.write('../old/notes.md', '# Notes\n');

  const result = await project.json('agent', 'import', '--path', '../old');

  assert.is(result.imported, 2);
  assert.equal(result.failed, [
    { path: project.path('../old/bad.jsonl'), message: 'it is not a transcript of an agent that libra reads' },
  ]);
  assert.is((await project.libra(['agent', 'import', '--path', '../old/bad.jsonl'])).status, 1);
  assert.match((await project.libra(['agent', 'import', '--path', 'nowhere'])).stderr, 'nowhere does not exist');
});

test('--since leaves out sessions that were last written before it', async () => {
  using project = sandbox();
  keepClaudeSession(project, 'new');
  utimesSync(keepClaudeSession(project, 'old'), new Date('2026-01-01'), new Date('2026-01-01'));

  await importSessions(project.repository, { since: '2026-02-01T00:00:00.000Z' });

  assert.equal(storedIds(project), ['new']);
});

test('a ref that another process moved fails its own commit, and no other in the group', async () => {
  using project = sandbox();
  using store = new TraceStore(project.repository);
  const change = (id) => {
    const summary = summaryOf({ agent: 'codex', id }, 1, EMPTY_TALLY);
    return { summary, expected: undefined, parents: [], segments: [], records: [] };
  };
  await commitSession(store, change('taken'));
  const group = new GroupCommit(store, 2);

  const [taken, free] = await Promise.allSettled([group.commit(change('taken')), group.commit(change('free'))]);

  assert.equal([taken.reason.code, free.status, storedIds(project)], ['ref-moved', 'fulfilled', ['free', 'taken']]);
});

test('an import that is killed leaves a sound repository, and the next one finishes it', async () => {
  using project = sandbox();
  const total = 760;
  for (let index = 0; index < total; index++) keepClaudeSession(project, `s${index}`);
  const child = spawn(process.execPath, [LIBRA, 'agent', 'import'], { cwd: project.dir, env: project.env });
  const ended = once(child, 'close');
  await eventually(() => storedIds(project).length > 0, 'the first batch');
  child.kill('SIGKILL');
  await ended;
  project.git('fsck', '--strict');

  const { imported, unchanged, failed } = await project.json('agent', 'import');

  assert.equal([imported + unchanged, failed, storedIds(project).length], [total, [], total]);
  assert.ok(unchanged > 0);
  assert.is((await readSession(project, 's759')).summary.turns, 1);
  project.git('fsck', '--strict');
});

test('a session that ran in a linked worktree is completed under the rules of that worktree', async () => {
  using project = sandbox();
  project.git('worktree', 'add', '--quiet', '../linked');
  const linked = project.at('../linked');
  linked.write('.libra.json', JSON.stringify({ redaction: { patterns: ['zebra'] } }));
  const session = new ClaudeSession(linked);
  await session.prompt('Go');
  session.append(session.line('assistant', [{ type: 'text', text: 'A zebra' }]));

  await importSessions(project.repository);

  assert.is((await session.read()).events.findLast(({ kind }) => kind === 'reply').text, 'A [REDACTED:custom]');
});

test.run();
