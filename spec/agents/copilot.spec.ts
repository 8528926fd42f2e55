import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { journal, ofKind, readSession, seal } from '../support/capture.ts';
import { jsonLines, relocated } from '../support/recordings.ts';
import { sandbox } from '../support/sandbox.ts';
import { hookPlayer } from './play.ts';

test("Copilot's runs of Claude Code's hooks are not filed as Claude Code", () => {
  using project = sandbox();
  const payloads = jsonLines(relocated(project, 'copilot/run-claude-settings.hooks.jsonl')).map(
    ({ payload }) => payload,
  );
  for (const payload of payloads) {
    assert.equal(journal(project, 'claude', 'stop', payload), { recorded: 0 });
  }
});

test("a Copilot subagent's work is part of its session, and a resume may reuse call ids", async () => {
  using project = sandbox();
  await project.json('agent', 'enable', '--agent', 'copilot');
  const id = await hookPlayer('copilot', 'run-basic', 'run-resume')(project);
  await seal(project, 'copilot', id);
  const { summary, events } = await readSession(project, id);

  assert.equal(
    [summary.turns, summary.tool_calls, summary.tokens],
    [2, 7, { input: 770, output: 220, cache_read: 330, cache_write: 0 }],
  );
  assert.equal(
    ofKind(events, 'tool-use')
      .filter(({ subagent }) => subagent)
      .map(({ tool }) => tool.input.command),
    ['ls'],
  );
  assert.is(project.git('for-each-ref', 'refs/libra').split('\n').length, 1);
});

test.run();
