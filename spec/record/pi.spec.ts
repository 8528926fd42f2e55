import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { importSessions } from '../../lib/capture/import/import.ts';
import { enable, faults, machine } from '../setup/support.ts';
import { ofKind, readSession } from '../support/capture.ts';
import { sandbox } from '../support/sandbox.ts';
import { textsOf, withdrawnOf } from '../support/texts.ts';
import { PiLog } from './pi.ts';

async function imported(log) {
  log.save();
  await importSessions(log.project.repository);
  return readSession(log.project, log.id);
}

function forkOf(original, parentSession = original.path) {
  const fork = new PiLog(original.project, { parentSession, timestamp: original.now() });
  fork.records.push(...original.records.slice(1));
  return Object.assign(fork, { leaf: original.leaf, now: () => original.now() });
}

test('the tree can be left in the middle of a long turn, and a branch that was left can be taken up again', async () => {
  using project = sandbox();
  const log = new PiLog(project).prompt('One').call('bash', { command: 'ls' }, '');
  const middle = log.leaf;
  for (let left = 10; left > 0; left--) log.call('bash', { command: 'ls' }, '');
  const end = log.reply('Done.').prompt('Two').reply('Done.').leaf;
  await imported(log);

  log.leaf = middle;
  log.add('branch_summary', { summary: 'Two led nowhere.' });
  assert.equal(withdrawnOf(await imported(log)), ['Two']);
  log.prompt('Three').reply('Done.').leaf = end;
  const session = await imported(log.add('model_change', {}).prompt('Four').reply('Done.'));
  assert.equal([withdrawnOf(session), session.summary.tool_calls], [['Three'], 11]);
});

test('a fork names its original and counts once, and brings nothing from another project', async () => {
  using project = sandbox();
  const original = new PiLog(project).prompt('One').call('bash', { command: 'ls' }, '').reply('Done.').save();
  const { summary } = await imported(forkOf(original).prompt('Two').reply('Done.'));
  const { turns, tool_calls, model_calls, cost_usd } = (await project.json('stats')).totals;
  assert.equal([summary.origin, turns, tool_calls, model_calls, cost_usd], [original.id, 2, 1, 3, 0.75]);

  const moved = forkOf(original, '/home/dev/.pi/agent/sessions/--work-client--/0_a.jsonl');
  assert.equal(textsOf(await imported(moved.prompt('Here').reply('Done.')), 'prompt'), ['Here']);
});

test('a version 1 file is read, and is not doubled when Pi gives its entries ids', async () => {
  using project = sandbox();
  const log = new PiLog(project).prompt('One').call('edit', { path: 'a.txt', oldText: 'a', newText: 'b' }, '');
  const migrated = log.message('hookMessage', { content: 'Checked.', display: true }).reply('Done.').records;
  log.records = migrated.map((record, index) => ({
    ...record,
    ...(index === 0 ? { version: undefined } : { id: undefined, parentId: undefined }),
  }));
  const before = await imported(log);
  assert.equal([textsOf(before, 'notice'), ofKind(before.events, 'tool-use')[0].files], [['Checked.'], ['a.txt']]);

  log.records = migrated;
  const { summary } = await imported(log.prompt('Two'));
  assert.equal([summary.turns, summary.tool_calls, summary.tokens], [2, 1, before.summary.tokens]);
});

test("compactions, cache warming and a tool's own model calls are paid for", async () => {
  using project = sandbox();
  const usage = { input: 100 };
  const log = new PiLog(project).prompt('One').call('ask', {}, '', { usage });
  log.add('compaction', { summary: 'So far', usage }).add('usage', { kind: 'cache_warm', model: 'other', usage });
  const session = await imported(log);
  assert.equal([session.summary.tokens.input, session.summary.model], [310, 'gpt-5.5']);
  assert.equal([ofKind(session.events, 'compaction').length, textsOf(session, 'notice')], [1, ['So far']]);
});

test("a script is recorded as its calls or its failure, and an interrupted message's calls not at all", async () => {
  using project = sandbox();
  const write = { id: 'call_1/1', name: 'write', arguments: { path: 'a.txt', content: 'a' } };
  const log = new PiLog(project).prompt('One');
  log.call('codemode', { code: 'private code' }, 'private output', {
    isError: true,
    nestedCalls: { calls: [{ ...write, status: 'ok' }] },
  });
  const { events } = await imported(log.answer({ type: 'toolCall', ...write }, 'aborted'));
  assert.equal(
    ofKind(events, 'tool-use').map(({ tool, files }) => [tool.name, files]),
    [
      ['write', ['a.txt']],
      ['codemode', undefined],
    ],
  );
  assert.not.match(project.everythingStored(), /private (?:code|output)/);
  assert.is(ofKind(events, 'stop')[0].reason, 'interrupted');
});

test('a prompt is kept as it was typed, and a !!command not at all', async () => {
  using project = sandbox();
  const log = new PiLog(project)
    .prompt('<skill name="review" location="/s/SKILL.md">\nprivate steps\n</skill>\n\nthe parser')
    .prompt('<file name="/a.txt">\nprivate text\n</file>\n<file name="/b.txt">\nprivate text\n</file>\nCompare')
    .typedCommand('cat private.txt', { excludeFromContext: true });
  assert.equal(textsOf(await imported(log), 'prompt'), ['/skill:review the parser', '@/a.txt @/b.txt Compare']);
  assert.not.match(project.everythingStored(), /private(?: steps| text|\.txt)/);
});

test('sessions are found where a variable or a setting has moved them', async () => {
  using project = sandbox({ env: { PI_CODING_AGENT_SESSION_DIR: '~/moved' } });
  project.write('.pi/settings.json', '{"sessionDir": ".pi/kept"}');
  new PiLog(project).prompt('One').save('../home/moved/a.jsonl');
  new PiLog(project).prompt('Two').save('.pi/kept/b.jsonl');
  new PiLog(project, { cwd: '/work/client' }).prompt('Three').save('../home/moved/c.jsonl');
  assert.is((await importSessions(project.repository)).imported, 2);
});

test('a project that Pi does not trust is reported, by the closest answer', async () => {
  using project = machine();
  await enable(project, ['pi']);
  assert.equal(await faults(project, 'pi'), ['untrusted']);
  project.write('../home/.pi/agent/settings.json', '{"defaultProjectTrust": "always"}');
  assert.equal(await faults(project, 'pi'), []);
  project.write('../home/.pi/agent/trust.json', JSON.stringify({ [project.root]: true, [project.dir]: false }));
  assert.equal(await faults(project, 'pi'), ['untrusted']);
  await project.json('enable', '--global', '--agent', 'pi');
  assert.equal(await faults(project, 'pi'), []);
});

test.run();
