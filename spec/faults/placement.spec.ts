import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { trySeal } from '../../lib/capture/catch-up.ts';
import { tidy } from '../../lib/store/tidy.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { journal, readSession } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';

/** A session that has had one turn, and another repository at `path`. */
async function started(project, path) {
  const other = project.at(path);
  mkdirSync(other.dir, { recursive: true });
  other.git('init', '--quiet');
  return [await new ClaudeSession(project).play('One'), other];
}

/** Fires a tool's hook in `where`, and gives the tool calls that `home` then has. */
async function toolCallsAfterHookIn(where, session, home, cwd = where.dir) {
  journal(where, 'claude', 'tool-use', session.payload({ cwd, tool_name: 'Bash', tool_use_id: 'a', tool_input: {} }));
  return (await readSession(home, session.id)).summary.tool_calls;
}

test('a session stays where it was launched when the agent goes to another repository', async () => {
  using project = sandbox();
  const [session, other] = await started(project, '../other');
  assert.is(await toolCallsAfterHookIn(other.at('.', { CLAUDE_PROJECT_DIR: project.dir }), session, project), 1);
  assert.not(existsSync(other.path('.git/libra')));
});

test('it stays there when an agent that names no launch directory enters a nested repository', async () => {
  using project = sandbox();
  const [session, nested] = await started(project, 'vendor/lib');
  assert.is(await toolCallsAfterHookIn(nested, session, project), 1);
  assert.not(existsSync(nested.path('.git/libra')));
});

test('it stays there when its launch directory is removed', async () => {
  using project = sandbox();
  const [session, other] = await started(project, '../other');
  const where = other.at('.', { CLAUDE_PROJECT_DIR: project.path('apps/gone') });
  assert.is(await toolCallsAfterHookIn(where, session, project), 1);
});

test('it follows a repository that is moved, even if another takes its place', async () => {
  for (const isReplaced of [false, true]) {
    using project = sandbox();
    const [session, other] = await started(project, '../other');
    const moved = project.at('../moved', { CLAUDE_PROJECT_DIR: project.dir });
    renameSync(project.dir, moved.dir);
    if (isReplaced) renameSync(other.dir, project.dir);
    assert.is(await toolCallsAfterHookIn(moved, session, moved, project.dir), 1);
    assert.not(existsSync(project.path('.git/libra')));
  }
});

test('it does not spill into a repository that the agent visits after its own has gone', async () => {
  using project = sandbox();
  const [session, other] = await started(project, '../other');
  rmSync(project.dir, { recursive: true });
  const where = other.at('.', { CLAUDE_PROJECT_DIR: project.dir });
  assert.is(journal(where, 'claude', 'prompt', session.payload({ cwd: other.dir, prompt: 'Two' })).recorded, 0);
  assert.not(existsSync(other.path('.git/libra')));
});

test('a sealer that outlives its repository makes no folder at the old path', async () => {
  using project = sandbox();
  using store = new TraceStore(project.repository);
  const { session_id: id } = journal(project, 'claude', 'tool-use', { session_id: 'a', tool_name: 'Bash' });
  renameSync(project.dir, project.path('../moved'));
  assert.not(await trySeal(store, { agent: 'claude-code', id }));
  await tidy(store, { force: true });
  assert.not(existsSync(project.dir));
});

test.run();
