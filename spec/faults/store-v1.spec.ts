// fixtures/store-v1 is a store as release 0.1 wrote it. Every later release must pass this; never write it anew.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { checkStore } from '../../lib/features/health/checks/store.ts';
import { listSessions } from '../../lib/sessions/list.ts';
import { Sessions } from '../../lib/sessions/sessions.ts';
import { ofKind, readSession } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { fixture, run, sandbox } from '../support/sandbox.ts';
import { assertFsckClean } from './support.ts';

const TURN = '11111111-1111-4111-8111-111111111111';
const FORGOTTEN = '22222222-2222-4222-8222-222222222222';
const DELEGATED = '01a2d5f9-9ccf-7010-8acd-79b5adbd2b86';

async function withStore() {
  const project = sandbox();
  const input = fixture('store-v1/traces.fast-export');
  assert.is((await run('git', ['fast-import'], { cwd: project.dir, env: project.env, input })).status, 0);
  return project;
}

test('its sessions are listed without the forgotten one, and doctor finds no damage', async () => {
  using project = await withStore();
  using sessions = await Sessions.open(project.repository);
  assert.equal(
    (await listSessions(sessions)).sessions.map(({ id, title, tool_calls, tokens }) => [
      id,
      title,
      tool_calls,
      tokens.input,
    ]),
    [
      [TURN, 'Add a greeting', 1, 20],
      [DELEGATED, 'Write main.txt and delegate sub.txt', 4, 5700],
    ],
  );
  assert.is((await checkStore(sessions.store))[0].message, '3 sessions, no damage');
});

test('what hooks and the transcript saw folds into one turn, with its checkpoint', async () => {
  using project = await withStore();
  const { events } = await readSession(project, TURN);
  assert.is(
    events.map(({ kind }) => kind).join(' '),
    'session-start prompt tool-use usage reply usage checkpoint stop session-end',
  );
  assert.is(ofKind(events, 'tool-use')[0].tool.input.content, 'good morning\n');
  assert.match((await project.libra(['agent', 'checkpoint', 'diff', '378b36f8'])).stdout, '\n+good morning\n');
});

test("a subagent's events stay its own", async () => {
  using project = await withStore();
  const { events } = await readSession(project, DELEGATED);
  assert.is(events.length, 20);
  assert.is(ofKind(events, 'tool-use').filter(({ subagent }) => subagent).length, 1);
});

test('a stored session can go on, and the forgotten one cannot', async () => {
  using project = await withStore();
  const session = await new ClaudeSession(project, { id: TURN }).play('And a farewell');
  assert.is((await session.read()).summary.turns, 2);
  await new ClaudeSession(project, { id: FORGOTTEN }).play('Come back');
  assert.is(project.git('ls-tree', '--name-only', `refs/libra/traces/claude-code/${FORGOTTEN}`), 'summary.json');
  assertFsckClean(project);
});

test.run();
