import { mkdirSync, rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ofKind } from '../support/capture.ts';
import { eventually, sandbox } from '../support/sandbox.ts';
import { tokensOf } from './drivers/chat-completions.ts';
import { drive } from './drivers/drive.ts';

const SECRET = ['ghp', 'k3Jd8sLq0Zx7Vb2Nm5Tc9Wr4Yh6Fp1Ga8Ue3'].join('_');

const AGENTS = [
  { name: 'pi', write: 'write', shell: 'bash', fork: (id) => ['--fork', id] },
  { name: 'qwen', write: 'write_file', shell: 'run_shell_command', fork: (id) => ['--resume', id, '--fork-session'] },
];

const play = (name, project, script, args) =>
  drive(name, project, { node22: process.env.LIBRA_SPEC_NODE22, ...script }, args);

/** Waits, with no libra command, until git holds this reply. */
const sealed = (project, reply) => eventually(() => project.reachable().includes(`"text":"${reply}"`), reply);

const eventsOf = async (project, id) => (await project.json('session', 'show', id)).events;

const storyOf = (events) =>
  events
    .filter(({ kind }) => ['prompt', 'tool-use', 'reply', 'stop'].includes(kind))
    .map(({ kind, tool }) => tool?.name ?? kind);

for (const { name, write, shell, fork } of AGENTS) {
  test(`the real ${name}: a turn, a resumed turn and a fork are each recorded once, and lead to their lines`, async () => {
    using project = sandbox();
    await project.json('enable', '--agent', name);
    project.commit();
    const steps = [
      { write: 'greeting.txt', content: 'hello there\n' },
      { shell: 'sed -i s/hello/goodbye/ README.md; cat greeting.txt' },
      { shell: 'echo oops >&2; exit 3' },
      { say: 'It is written.' },
    ];
    await play(name, project, { prompt: `Greet with ${SECRET}`, steps, thinkMs: 500 });
    await play(name, project, { prompt: 'And thanks', steps: [{ say: 'You are welcome.' }] }, ['--continue']);
    await sealed(project, 'You are welcome.');
    assert.not.match(project.everythingStored(), SECRET.slice(4));

    await project.json('import');
    const [session, ...others] = await project.sessions();
    assert.equal([session.agent, session.turns, session.tokens, others], [name, 2, tokensOf(5), []]);
    const events = await eventsOf(project, session.id);
    assert.equal(storyOf(events), ['prompt', write, shell, shell, 'reply', 'stop', 'prompt', 'reply', 'stop']);
    const [, shown, failed] = ofKind(events, 'tool-use').map(({ tool }) => tool);
    assert.equal(
      [shown.output.trim(), shown.failed, failed.output, failed.exit_code],
      ['hello there', undefined, 'oops', 3],
    );
    assert.equal(
      ofKind(events, 'checkpoint').map(({ files }) => files),
      [['README.md', 'greeting.txt'], []],
    );

    await play(name, project, { prompt: 'Try another way', steps: [{ say: 'Tried.' }] }, fork(session.id));
    await sealed(project, 'Tried.');
    const [forked] = await project.sessions();
    const { totals } = await project.json('stats');
    assert.equal([forked.origin, totals.turns, totals.tool_calls, totals.tokens], [session.id, 3, 3, tokensOf(6)]);

    project.commit();
    for (const [path, evidence] of Object.entries({ 'greeting.txt': 'edit', 'README.md': 'turn' })) {
      const [line] = (await project.json('blame', path)).lines;
      assert.equal([line.session_id, line.evidence], [session.id, evidence]);
    }
    await project.json('disable');
    assert.match(project.git('status', '--porcelain'), new RegExp(`^ D \\.${name}/[\\w/.]+$`));
  });

  test(`the real ${name}: a run from before enable is imported, and goes on in Claude Code and Codex`, async () => {
    using project = sandbox();
    const steps = [{ shell: 'echo $((6000 + 174))' }, { say: 'That is the constant.' }];
    await play(name, project, { prompt: 'Work out the number', steps });
    await project.json('import');
    const [{ id, title, tokens }] = await project.sessions();
    assert.equal([title, tokens], ['Work out the number', tokensOf(2)]);

    for (const [driver, agent] of Object.entries({ claude: 'claude-code', codex: 'codex' })) {
      const { command } = await project.json('session', 'resume', id, '--agent', agent);
      const { request } = await drive(driver, project, { prompt: 'Carry on' }, command.split(' ').slice(1));
      assert.match(JSON.stringify(request), /Work out the number.*6174.*That is the constant.*Carry on/);
    }
  });

  test(`the real ${name}: with --global as well, a session is recorded once from anywhere, and can be recalled`, async () => {
    using project = sandbox();
    await project.json('enable', '--global', '--mcp', '--agent', name);
    await project.json('enable', '--agent', name);
    const reply = 'The job queue stays in SQLite.';
    await play(name, project, { prompt: 'Choose a store', steps: [{ shell: 'true' }, { say: reply }] });
    await sealed(project, reply);
    assert.equal(storyOf(await eventsOf(project, 'last')), ['prompt', shell, 'reply', 'stop']);

    rmSync(project.path('../bin/libra'));
    mkdirSync(project.path('src'));
    const steps = [{ tool: 'mcp__libra__search', input: { query: 'job queue' } }, { say: 'Recalled.' }];
    const { request } = await play(name, project.at('src'), { prompt: 'Remind me', steps, untrusted: true });
    assert.match(JSON.stringify(request), 'stays in SQLite');
    await sealed(project, 'Recalled.');
  });
}

test('a Pi run that keeps no session file is recorded from its events', async () => {
  using project = sandbox();
  await project.json('enable', '--agent', 'pi');
  await play('pi', project, { prompt: 'Look', steps: [{ shell: 'ls' }, { say: 'Looked.' }] }, ['--no-session']);
  const [{ id, tokens }] = await project.sessions();
  assert.equal([storyOf(await eventsOf(project, id)), tokens], [['prompt', 'bash', 'reply', 'stop'], tokensOf(2)]);
});

test("a Qwen Code subagent's work is part of its session, and a mentioned file is no part of the prompt", async () => {
  using project = sandbox();
  await project.json('enable', '--agent', 'qwen');
  const input = {
    description: 'Count',
    prompt: 'Count lines',
    subagent_type: 'general-purpose',
    run_in_background: false,
  };
  const steps = [{ tool: 'agent', input }, { shell: 'wc -l README.md' }, { say: 'One.' }, { say: 'It has one line.' }];
  await play('qwen', project, { prompt: 'How long is @README.md', steps });
  await sealed(project, 'It has one line.');

  const { session, events } = await project.json('session', 'show', 'last');
  const [started, inner] = ofKind(events, 'tool-use');
  assert.equal([session.tool_calls, session.tokens, inner.tool.output], [2, tokensOf(4), '1 README.md']);
  assert.equal(new Set(events.map(({ subagent }) => subagent)), new Set([undefined, started.tool.subagent]));
  assert.equal(
    ofKind(events, 'prompt').map(({ text }) => text),
    ['How long is @README.md'],
  );
});

test.run();
