import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ofKind } from '../support/capture.ts';
import { eventually, sandbox } from '../support/sandbox.ts';
import { tokensOf } from './drivers/chat-completions.ts';
import { drive } from './drivers/drive.ts';

const TASK = { description: 'Look', prompt: 'Look around' };
const task = { tool: 'task', input: { ...TASK, subagent_type: 'general' } };

const PROGRAMS = [
  { driver: 'opencode', name: 'opencode', shell: 'bash', delegate: task },
  {
    driver: 'opencode-2',
    name: 'opencode',
    shell: 'shell',
    delegate: { tool: 'subagent', input: { ...TASK, agent: 'general' } },
  },
  { driver: 'kilo', name: 'kilo', shell: 'bash', delegate: task },
];

const LINE = 'the constant of Kaprekar is 6174\n';

const totalsOf = ({ agent, turns, tool_calls, tokens, origin }) => [agent, turns, tool_calls, tokens, origin];

function storyOf(events) {
  return events
    .filter(({ kind }) => ['prompt', 'tool-use', 'reply'].includes(kind))
    .map(({ tool, text, subagent }) => `${subagent ? '  ' : ''}${tool?.name ?? text}${tool?.failed ? ' failed' : ''}`);
}

/** Waits, with no libra command, until a hook's own seal has stored this many ends of a run. */
function sealedRuns(project, runs) {
  return eventually(() => project.reachable().split('"kind":"session-end"').length > runs, 'the last seal');
}

for (const { driver, name, shell, delegate } of PROGRAMS) {
  test(`the real ${driver}: an earlier run is imported, and a resumed turn and a fork are recorded once`, async () => {
    using project = sandbox();
    await drive(driver, project, {
      prompt: 'Work it out',
      steps: [{ shell: 'echo $((6000 + 174))' }, { say: 'Found.' }],
    });
    await project.json('enable', '--agent', name);
    await project.json('import');
    const [{ id }] = await project.sessions();
    assert.equal((await project.sessions()).map(totalsOf), [[name, 1, 1, tokensOf(2), null]]);

    const steps = [
      { write: 'a.txt', content: LINE },
      { shell: 'exit 3' },
      delegate,
      { shell: 'ls' },
      { say: 'Seen.' },
      { say: 'Written.' },
    ];
    await drive(driver, project, { prompt: 'Write it down', steps }, ['--continue']);
    await sealedRuns(project, 1);
    await drive(driver, project, { prompt: 'Try another way', steps: [{ say: 'Tried.' }] }, ['--continue', '--fork']);
    await sealedRuns(project, 2);

    assert.is((await project.json('import')).imported, 0);
    assert.equal((await project.sessions()).map(totalsOf), [
      [name, 1, 0, tokensOf(1), id],
      [name, 2, 5, tokensOf(8), null],
    ]);
    const { events } = await project.json('session', 'show', id);
    assert.equal(storyOf(events), [
      ...['Work it out', shell, 'Found.', 'Write it down', 'write', `${shell} failed`, delegate.tool],
      ...[`  ${shell}`, '  Seen.', 'Written.'],
    ]);
    assert.equal(
      ofKind(events, 'checkpoint').map(({ files }) => files),
      [['a.txt']],
    );
    assert.match((await project.libra(['why', 'a.txt:1'])).stdout, 'Write it down');
    assert.match((await project.libra(['doctor'])).stdout, 'No problems');

    for (const [target, agent] of [
      ['claude', 'claude-code'],
      ['codex', 'codex'],
    ]) {
      const { command } = await project.json('session', 'resume', id, '--agent', agent);
      const { request } = await drive(target, project, { prompt: 'Carry on' }, command.split(' ').slice(1));
      assert.match(JSON.stringify(request), /Work it out.*6174.*Write it down.*Written.*Carry on/);
    }
  });
}

test('a session that goes on in OpenCode 2, under the same user-wide plugin, has each thing once', async () => {
  using project = sandbox();
  await project.json('enable', '--global', '--agent', 'opencode');
  await drive('opencode', project, { prompt: 'In one', steps: [{ shell: 'true' }, { say: 'One.' }] });
  await drive('opencode-2', project, { prompt: 'In two', steps: [{ shell: 'true' }, { say: 'Two.' }] }, ['--continue']);
  await sealedRuns(project, 2);

  const sessions = await project.sessions();
  assert.equal(sessions.map(totalsOf), [['opencode', 2, 2, tokensOf(4), null]]);
  const { events } = await project.json('session', 'show', sessions[0].id);
  assert.equal(storyOf(events), ['In one', 'bash', 'One.', 'In two', 'shell', 'Two.']);
});

test.run();
