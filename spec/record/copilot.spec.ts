import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { importSessions } from '../../lib/capture/import/import.ts';
import { ofKind, readSession } from '../support/capture.ts';
import { sandbox } from '../support/sandbox.ts';
import { CopilotLog } from './copilot.ts';

async function imported(project, log) {
  log.save();
  await importSessions(project.repository);
  return readSession(project, log.id);
}

/** What the second run's exit says, after a first run of 1,000 tokens in and 100 out and a reply of 300. */
const SECOND_EXITS = { 'start again': [1, 5000, 300], 'carry on': [2, 6000, 400] };

for (const [way, totals] of Object.entries(SECOND_EXITS)) {
  test(`each run counts once when totals ${way} at a resume`, async () => {
    using project = sandbox();
    const log = new CopilotLog(project).prompt('One').reply('Done.', 100).exit(1, 1000, 100);
    await imported(project, log);
    await imported(project, log.add('session.resume', {}).prompt('Two').reply('Done.', 300));
    await imported(project, log.exit(...totals));

    const { tokens, model_calls } = (await project.json('stats')).totals;
    assert.equal([tokens.input, tokens.output, model_calls], [6000, 400, 2]);
  });
}

test('a run that never exits has its output and its cost, under the model that `auto` chose', async () => {
  using project = sandbox();
  const log = new CopilotLog(project).prompt('One').reply('Done.').prompt('Two').reply('Done.');
  const { summary, events } = await imported(project, log.add('session.usage_checkpoint', { totalNanoAiu: 25e9 }));

  assert.equal([summary.model, ofKind(events, 'model-update')], ['gpt-5.4', []]);
  const { tokens, cost_usd } = (await project.json('stats')).totals;
  assert.equal([tokens.output, cost_usd], [10, 0.25]);
});

test('a total is not priced as one long call', async () => {
  using project = sandbox();
  await imported(project, new CopilotLog(project).prompt('One').exit(20, 1e6, 0));
  assert.is((await project.json('stats')).totals.cost_usd, 2.5);
});

test('the turns that a rewind cuts out of the file are withdrawn', async () => {
  using project = sandbox();
  const log = new CopilotLog(project).prompt('One').reply('A.').prompt('Two').reply('B.');
  await imported(project, log);
  await imported(project, log.cutBack(1).prompt('Three').reply('C.'));
  const standing = ({ turns }) => turns.filter(({ withdrawn }) => !withdrawn).map(({ replies }) => replies[0].text);
  assert.equal(standing(await readSession(project, log.id)), ['A.', 'C.']);
  assert.equal(standing(await imported(project, log.cutBack(2).prompt('Four').reply('D.'))), ['D.']);
});

test('a call that is refused before it starts keeps its input', async () => {
  using project = sandbox();
  const toolRequests = [{ toolCallId: 'c1', name: 'bash', arguments: { command: 'make deploy' } }];
  const log = new CopilotLog(project).prompt('Ship it').add('assistant.message', { content: '', toolRequests });
  log.add('tool.execution_complete', { toolCallId: 'c1', success: false, error: { message: 'Denied' } });

  const [{ tool }] = ofKind((await imported(project, log)).events, 'tool-use');

  assert.equal([tool.input, tool.output, tool.failed], [{ command: 'make deploy' }, 'Denied', true]);
});

test.run();
