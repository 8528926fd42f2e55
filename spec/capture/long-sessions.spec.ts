import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Deduplicator } from '../../lib/capture/deduplicate/deduplicator.ts';
import { rebuildState } from '../../lib/capture/deduplicate/rebuild.ts';
import { loadProgress } from '../../lib/capture/progress.ts';
import { tallyOf } from '../../lib/model/tally.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { sessionFolder } from '../agents/cases/cline.ts';
import { journal, ofKind, readSession, seal } from '../support/capture.ts';
import { sandbox } from '../support/sandbox.ts';

const SESSION = { agent: 'cline', id: 'one' };

const payloadIn = ({ dir }) => ({ sessionContext: { rootSessionId: 'one' }, workspaceRoots: [dir] });

/** A session of Cline's, whose turns each start with the hook that says that the session starts. */
function conversation(project) {
  const messages = [];
  const add = (role, content) => {
    const count = messages.length;
    messages.push({ id: `m${count}`, role, content, ts: 1.7e12 + count * 1000 });
  };
  const turns = (count, reply = 'Done.') => {
    journal(project, 'cline', 'prompt', payloadIn(project));
    for (let turn = 0; turn < count; turn++) {
      add('user', '<user_input mode="act">Go on</user_input>');
      add('assistant', reply);
    }
  };
  const save = () => {
    const path = `${sessionFolder(project, 'one')}/one.messages.json`;
    project.write(path, JSON.stringify({ agent: 'lead', sessionId: 'one', messages }));
    return seal(project, 'cline', 'one');
  };
  return { add, turns, save };
}

test('a session too long to hold at once takes a late result and loses a late secret, with each thing once', async () => {
  using project = sandbox();
  await project.json('enable', '--agent', 'cline');
  const { add, turns, save } = conversation(project);
  const secret = 'Zq8xLm3vTn7RbK2w';
  const call = { id: 'call_abcdef123456', name: 'run_commands' };
  turns(1, `It printed ${secret} there.`);
  add('assistant', [{ type: 'tool_use', ...call, input: { commands: ['sleep 9999'] } }]);
  for (let step = 0; step < 3; step++) {
    turns(5500);
    await save();
  }
  add('user', [{ type: 'tool_result', tool_use_id: call.id, content: [{ result: 'Awake', success: true }] }]);
  await save();
  turns(1, `Run it with DB_PASSWORD=${secret}`);
  await save();

  using store = new TraceStore(project.repository);
  const head = await store.manifest(await store.head(SESSION));
  assert.equal([head.summary.generation, head.summary.turns, head.summary.tool_calls], [2, 16_502, 1]);
  assert.not.match(project.git('log', '--patch', head.commit), secret);
  assert.is(ofKind((await readSession(project, 'one')).events, 'tool-use')[0].tool.output, 'Awake');

  const whole = await rebuildState(store, SESSION, head.segments, 'all');
  const { outlines, retired } = await rebuildState(store, SESSION, head.segments, new Set(['prompt:m3']));
  assert.equal(tallyOf(outlines, retired.tally), tallyOf(whole.outlines));
  assert.ok(outlines.length < whole.outlines.length / 2);
  assert.ok(outlines.some(({ id }) => id === 'prompt:m3'));
});

test('a start that is reported again with each turn is known without reading the stored session', async () => {
  using project = sandbox();
  await project.json('enable', '--agent', 'cline');
  const { turns, save } = conversation(project);
  turns(200);
  journal(project, 'cline', 'stop', payloadIn(project), new Date(Date.now() + 600_000).toISOString());
  await save();

  using store = new TraceStore(project.repository);
  assert.ok(new Deduplicator((await loadProgress(store, SESSION)).deduplicator).knows('start'));
});

test.run();
