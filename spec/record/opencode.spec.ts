import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { journal, ofKind, readSession } from '../support/capture.ts';
import { sandbox } from '../support/sandbox.ts';

const START = Date.parse('2026-03-01T10:00:00Z');

/** An id as OpenCode makes one, this many seconds into the session. */
const idAt = (prefix, seconds) =>
  `${prefix}_${((START + 1000 * seconds) % 2 ** 36).toString(16).padStart(9, '0')}001${'a'.repeat(14)}`;

function sender(project) {
  let time = START;
  return (verb, fields) =>
    journal(project, 'opencode', verb, { sessionID: 's', directory: project.dir, time: (time += 1000), ...fields });
}

test("a fork's copies are left out, and a call costs what OpenCode says", async () => {
  using project = sandbox();
  const send = sender(project);
  const end = START + 5000;
  // The first of each was made before it ended, and the second is a copy of it.
  for (const madeAt of [1, 60]) {
    const state = { status: 'completed', input: { command: 'ls' }, output: '', time: { start: START, end } };
    send('tool-use', { parts: [{ id: idAt('prt', madeAt), type: 'tool', tool: 'bash', state }] });
    const message = { id: idAt('msg', madeAt), time: { completed: end }, tokens: { input: 10 }, cost: 0.5 };
    send('tool-use', { message, parts: [{ id: idAt('prt', madeAt + 1), type: 'text', text: 'Done.' }] });
  }

  const { model_calls, tool_calls, cost_usd } = (await project.json('stats')).totals;
  assert.equal([model_calls, tool_calls, cost_usd], [1, 1, 0.5]);
  assert.is(ofKind((await readSession(project, 's')).events, 'reply').length, 1);
});

test('an undone turn is withdrawn, and the latest name is the title', async () => {
  using project = sandbox();
  const send = sender(project);
  const prompt = (id) => send('prompt', { message: { id }, parts: [{ type: 'text', text: `Write ${id}` }] });
  prompt('one');
  prompt('two');
  send('tool-use', { undone: 'two' });
  prompt('three');
  for (const title of ['Writing', 'billing']) send('model-update', { title });

  const { summary, turns } = await readSession(project, 's');
  assert.equal([summary.title, turns.map(({ withdrawn }) => withdrawn)], ['billing', [false, true, false]]);
});

test.run();
