import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { importSessions } from '../../lib/capture/import/import.ts';
import { ofKind, readSession } from '../support/capture.ts';
import { sandbox } from '../support/sandbox.ts';
import { AntigravityLog } from './antigravity.ts';

async function imported(project, log) {
  await importSessions(project.repository, { path: log.save().path });
  return readSession(project, log.id);
}

test("a failed command is marked, and the model is the one in the prompt's settings", async () => {
  using project = sandbox();
  const change = 'The user changed setting `Model Selection` from None to Claude Sonnet 4.6 (Thinking). Go on.';
  const log = new AntigravityLog(project).prompt('Test it', `<USER_SETTINGS_CHANGE>${change}</USER_SETTINGS_CHANGE>`);
  log.add('MODEL', 'PLANNER_RESPONSE', { tool_calls: [{ name: 'run_command', args: { CommandLine: '"make"' } }] });
  const content = 'Created At: noon\n\n\t\tThe command failed with exit code: 2\n\t\tOutput:\n\t\tno rule\n';

  const { summary, events } = await imported(project, log.add('MODEL', 'RUN_COMMAND', { content }));

  const [{ tool }] = ofKind(events, 'tool-use');
  assert.equal([summary.model, tool.failed, tool.exit_code, tool.output], ['claude-sonnet-4-6', true, 2, 'no rule']);
});

test('steps whose numbers start again lose nothing', async () => {
  using project = sandbox();
  const log = new AntigravityLog(project).prompt('One').reply('A.');
  log.step = 0;
  const { events } = await imported(project, log.prompt('Two').reply('B.'));
  assert.equal(
    events.map(({ text }) => text),
    ['One', 'A.', 'Two', 'B.'],
  );
});

test.run();
