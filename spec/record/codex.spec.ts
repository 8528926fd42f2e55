import { randomUUID } from 'node:crypto';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { source } from '../../lib/agents/codex/transcript.ts';
import { importSessions } from '../../lib/capture/import/import.ts';
import { ofKind, readSession } from '../support/capture.ts';
import { sandbox } from '../support/sandbox.ts';
import { labelledTexts } from '../support/texts.ts';
import { CodexLog, PaginatedCodexLog } from './codex.ts';

async function imported(project, log) {
  log.save();
  await importSessions(project.repository);
  return readSession(project, log.id);
}

/** Imports as the first reader did, which named and ordered messages by their place in the file. */
async function importByPosition(project, log) {
  log.save();
  const original = { ...source };
  const byPosition = (request, take) => {
    let seq = 0;
    return original.read(request, (draft, cwd) => {
      const id = draft.id.replace(/@.*/, String(++seq));
      if (draft.kind !== 'withdrawal') take({ ...draft, id, seq, ordinal: undefined }, cwd);
    });
  };
  Object.assign(source, { reader: undefined, read: byPosition });
  await importSessions(project.repository).finally(() => Object.assign(source, original));
}

/** Codex leaves out the turns that were rolled back, numbers the rest, and gives messages the newer form. */
function migrate(log, from, to) {
  log.records.splice(from, to - from);
  log.records[0].payload.history_mode = 'paginated';
  for (const [ordinal, record] of log.records.entries()) {
    const type = { user_message: 'UserMessage', agent_message: 'AgentMessage' }[record.payload.type];
    const item = { type, id: `item-${ordinal}`, content: [{ text: record.payload.message }] };
    Object.assign(record, { ordinal }, type && { payload: { type: 'item_completed', item } });
  }
}

for (const [reader, importFirst] of Object.entries({ this: imported, 'the first': importByPosition })) {
  test(`a rollout that is migrated after ${reader} reader has stored it doubles nothing`, async () => {
    using project = sandbox();
    const log = new CodexLog(project).prompt('One').reply('Done.').takeBack(1);
    const rolledBack = log.records.length;
    log.prompt('Two').reply('Done.').prompt('Two').reply('Done again.');
    await importFirst(project, log);
    const before = labelledTexts(await readSession(project, log.id));

    migrate(log, 1, rolledBack);
    const session = await imported(project, log.prompt('Three').reply('Done.'));

    assert.equal(labelledTexts(session), [...before, 'prompt Three', 'reply Done.']);
    assert.equal([session.summary.turns, session.summary.tokens.output], [4, 20]);
  });
}

test('import brings back the prompts that rollouts with the same ordinals had lost', async () => {
  using project = sandbox();
  const log = new PaginatedCodexLog(project).prompt('One').reply('A.').prompt('Two').reply('B.');
  await importByPosition(project, log.takeBack(1).prompt('Three').reply('C.').takeBack(1).prompt('Four').reply('D.'));
  assert.ok((await readSession(project, log.id)).summary.turns < 4);

  const { turns } = await imported(project, log);

  assert.equal(
    turns.map(({ prompt, replies, withdrawn }) => [prompt.text, ...replies.map(({ text }) => text), withdrawn]),
    [
      ['One', 'A.', false],
      ['Two', 'B.', true],
      ['Three', 'C.', true],
      ['Four', 'D.', false],
    ],
  );
});

const timedId = (time) => `0198c2f1-000${time}-7000-8000-00000000000${time}`;

for (const [ids, idAt] of Object.entries({ 'tell their time': timedId, 'are random': () => randomUUID() })) {
  test(`a subagent's replay of its parent is left out when ids ${ids}`, async () => {
    using project = sandbox();
    const parent = new CodexLog(project, { id: idAt(1) }).prompt('Audit it', idAt(2)).reply('First part.');
    const child = new CodexLog(project, { id: idAt(3), parent_thread_id: parent.id });
    for (const { type, payload } of parent.records) child.add(type, payload);
    child.total = parent.total;
    child.prompt('Check the tests', idAt(4)).reply('They pass.').save();

    const session = await imported(project, parent);

    const own = ['notice Check the tests', 'reply They pass.'];
    assert.equal(labelledTexts(session), ['prompt Audit it', 'reply First part.', ...own]);
    assert.is(session.summary.tokens.output, 10);
  });
}

test('a goal and an image are prompts, once each, and a heartbeat is none', async () => {
  using project = sandbox();
  const goal = { type: 'thread_goal_updated', goal: { objective: 'All tests pass' } };
  const log = new CodexLog(project).add('event_msg', goal).add('event_msg', goal);
  log.sent('<codex_internal_context source="user_goal">User set the goal: "All tests pass"</codex_internal_context>');
  log.reply('They do.').add('event_msg', { type: 'user_message', message: '', local_images: ['a.png'] });
  log.reply('A cat.').prompt('<heartbeat>Check again</heartbeat>');

  assert.equal(labelledTexts(await imported(project, log)), [
    'prompt /goal All tests pass',
    'reply They do.',
    'prompt [image]',
    'reply A cat.',
    'notice <heartbeat>Check again</heartbeat>',
  ]);
});

test('a refused script keeps its input, also when its result comes in a later seal', async () => {
  using project = sandbox();
  const log = new CodexLog(project, { history_mode: 'paginated' }).prompt('Ship it');
  const input = 'await tools.exec_command({cmd: "make deploy"})';
  await imported(project, log.add('response_item', { type: 'custom_tool_call', name: 'exec', call_id: 'c', input }));
  log.add('response_item', { type: 'custom_tool_call_output', call_id: 'c', output: 'Script failed' });

  const [{ tool }] = ofKind((await imported(project, log)).events, 'tool-use');

  assert.equal([tool.input.command, tool.failed], ['make deploy', true]);
});

test.run();
