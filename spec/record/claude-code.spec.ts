import { symlinkSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { importSessions } from '../../lib/capture/import/import.ts';
import { jsonl } from '../import/support.ts';
import { ofKind, readSession } from '../support/capture.ts';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeLog } from './claude-code.ts';

async function imported(project, log) {
  await importSessions(project.repository, { path: log.save().path });
  return readSession(project, log.id);
}

const command = (name, args = '') => `<command-name>${name}</command-name>\n<command-args>${args}</command-args>`;
const inFolder = (log, name) => log.path.replace(/\.jsonl$/, `/${name}`);

test('a command is a prompt only if it starts work', async () => {
  using project = sandbox();
  const log = new ClaudeLog(project)
    .user(command('/clear'))
    .user('<local-command-caveat>Ignore this.</local-command-caveat>', { isMeta: true })
    .user(command('/unheard-of'))
    .user(command('/goal', 'all tests pass'))
    .reply('They do.')
    .user(command('/goal', 'clear'))
    .user(command('/compact', 'keep the plan'))
    .user(command('/loop', 'check the deploy'))
    .reply('It is up.');

  const said = (await imported(project, log)).events.filter(({ kind }) => kind === 'prompt' || kind === 'notice');
  assert.equal(
    said.map(({ kind, text }) => `${kind} ${text}`),
    [
      'prompt /goal all tests pass',
      'notice /goal clear',
      'notice /compact keep the plan',
      'prompt /loop check the deploy',
    ],
  );
});

test('a missing parent, a compaction or a replayed prompt withdraws nothing, and a branch can stand again', async () => {
  using project = sandbox();
  const log = new ClaudeLog(project).prompt('One').reply('Done.');
  log.leaf = 'not in the file';
  log.prompt('Two').reply('Done.');
  log.leaf = null;
  log.add({ type: 'system', subtype: 'compact_boundary', uuid: 'boundary', sessionId: log.id });
  log.records.push(log.records[0]);
  const endOfThree = log.prompt('Three').reply('Done.').leaf;
  const withdrawn = async () => (await imported(project, log)).turns.map((turn) => turn.withdrawn);
  assert.equal(await withdrawn(), [false, false, false]);

  log.takeBack(1).user(command('/model')).prompt('Four').reply('Done.');
  assert.equal(await withdrawn(), [false, false, true, false]);
  log.leaf = endOfThree;
  log.prompt('Five').reply('Done.');
  assert.equal(await withdrawn(), [false, false, false, true, false]);
});

test("a long output is read from the session's own folder, and otherwise marked as cut", async () => {
  using project = sandbox();
  const log = new ClaudeLog(project).prompt('Run them');
  project.write(inFolder(log, 'tool-results/whole.txt'), 'start\nend\n');
  project.write(inFolder(log, 'tool-results/huge.txt'), 'line\n'.repeat(100_000));
  project.write('outside.txt', 'not an output');
  symlinkSync(project.path('outside.txt'), inFolder(log, 'tool-results/link.txt'));
  for (const path of ['/old/home/whole.txt', 'huge.txt', 'gone.txt', 'link.txt', project.path('outside.txt')])
    log.shell('make', 'preview', { stdout: 'start', persistedOutputPath: path, persistedOutputSize: 99 });

  const cut = 'start\n[cut: this is only the start of an output of 99 bytes]';
  assert.equal(
    ofKind((await imported(project, log)).events, 'tool-use').map(({ tool }) => tool.output),
    ['start\nend', cut, cut, cut, cut],
  );
});

test("an advisor's and a compaction's calls are counted, and are not the session's model", async () => {
  using project = sandbox();
  const log = new ClaudeLog(project).prompt('Plan it').reply('Here it is.');
  const { message, timestamp } = log.records.at(-1);
  const advice = { type: 'advisor_message', model: 'adviser', input_tokens: 1000, output_tokens: 100 };
  message.usage = { ...message.usage, iterations: [{ type: 'message', ...message.usage }, advice] };
  message.content.unshift(
    { type: 'server_tool_use', id: 'srvtoolu_1', name: 'advisor', input: {} },
    {
      type: 'advisor_tool_result',
      tool_use_id: 'srvtoolu_1',
      content: { type: 'advisor_result', text: 'In batches.' },
    },
  );
  const calls = [{ sent: { model: 'small' } }, { came: { requestId: 'req_1', usage: { input_tokens: 300 } } }];
  const side = { type: 'attachment', isSidechain: true, agentId: 'model-calls', sessionId: log.id, timestamp };
  project.write(
    inFolder(log, 'subagents/model-calls/calls.jsonl.record'),
    jsonl(calls.map((call, index) => ({ ...side, uuid: `${index}`, attachment: { type: 'model_call', ...call } }))),
  );

  const { summary, events } = await imported(project, log);
  const inputs = Object.fromEntries(ofKind(events, 'usage').map(({ model, tokens }) => [model, tokens.input]));
  assert.equal(inputs, { 'claude-opus-4-5': 10, adviser: 1000, small: 300 });
  assert.equal([summary.model, ofKind(events, 'tool-use')[0].tool.output], ['claude-opus-4-5', 'In batches.']);
});

test("a subagent's copy of its parent's records stays the parent's", async () => {
  using project = sandbox();
  const log = new ClaudeLog(project).prompt('Fix the build').reply('Fixed.');
  const copies = log.records.map((record) => ({ ...record, isSidechain: true, agentId: 'a1' }));
  project.write(inFolder(log, 'subagents/agent-a1.jsonl'), jsonl(copies));

  assert.equal(
    (await imported(project, log)).events.map(({ kind, subagent }) => [kind, subagent]),
    ['prompt', 'reply', 'usage'].map((kind) => [kind, undefined]),
  );
});

test("a name may come first in a file, and another session's summary is no title", async () => {
  using project = sandbox();
  const named = new ClaudeLog(project).name('billing').prompt('Fix the build').reply('Fixed.');
  named.records.push({ type: 'ai-title', aiTitle: 'Build fix', sessionId: named.id });
  const { title, last_event_at } = (await imported(project, named)).summary;
  assert.equal([title, last_event_at], ['billing', '2026-03-01T10:00:01.000Z']);

  const summed = new ClaudeLog(project).prompt('Fix the build').reply('Fixed.');
  summed.records.push({ type: 'summary', summary: 'Build fix', leafUuid: summed.leaf });
  summed.records.push({ type: 'summary', summary: 'Something else', leafUuid: 'elsewhere' });
  assert.is((await imported(project, summed)).summary.title, 'Build fix');
});

test.run();
