import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ofKind } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';
import { TOKENS as CLAUDE_TOKENS } from './drivers/claude.ts';
import { TOKENS as CODEX_TOKENS } from './drivers/codex.ts';
import { drive } from './drivers/drive.ts';

const AGENTS = [
  { driver: 'claude', name: 'claude-code', tokens: CLAUDE_TOKENS },
  { driver: 'codex', name: 'codex', tokens: CODEX_TOKENS },
];

for (const from of AGENTS) {
  test(`a ${from.name} session goes on in another clone, in either agent`, async () => {
    using first = sandbox();
    using remote = sandbox({ commit: false, init: ['--bare'] });
    first.git('remote', 'add', 'origin', remote.dir);
    await first.json('agent', 'enable', '--agent', from.name);
    const steps = [
      { write: 'a.txt', content: 'a\n' },
      { shell: 'echo $((6000 + 174))' },
      { say: 'That is the constant.' },
    ];
    await drive(from.driver, first, { prompt: 'Work out the number', steps });
    await first.json('agent', 'push');

    for (const to of AGENTS) {
      using second = sandbox();
      second.git('remote', 'add', 'origin', remote.dir);
      await second.json('agent', 'pull');
      await second.json('agent', 'enable', '--agent', to.name);
      const [origin] = (await second.json('agent', 'session', 'list')).sessions;

      const { command, session_id } = await second.json('agent', 'session', 'resume', origin.id, '--agent', to.name);
      const script = { prompt: 'Carry on', steps: [{ shell: 'true' }, { say: 'Carried on.' }] };
      const { request } = await drive(to.driver, second, script, command.split(' ').slice(1));

      assert.match(JSON.stringify(request), /Work out the number.*6174.*That is the constant.*Carry on/);
      assert.not.match(JSON.stringify(request), first.dir);
      await second.json('agent', 'import');
      const { session, events } = await second.json('agent', 'session', 'show', session_id);
      assert.equal(
        [session.origin, session.turns, session.tool_calls, session.tokens.output],
        [origin.id, 1, 1, 2 * to.tokens.output],
      );
      assert.equal(
        ofKind(events, 'reply').map(({ text }) => text),
        ['Carried on.'],
      );
      assert.is((await second.json('agent', 'session', 'list')).sessions.length, 2);
    }
  });
}

test('a rebuilt Codex session that goes on in code mode has each command once', async () => {
  using project = sandbox();
  await project.json('agent', 'enable', '--agent', 'codex');
  const origin = await new ClaudeSession(project).play('Start here');
  const { command, session_id } = await project.json('agent', 'session', 'resume', origin.id, '--agent', 'codex');
  const steps = [{ tool: 'exec', input: 'await tools.exec_command({ cmd: "echo one", login: false })' }];
  await drive('codex', project, { model: 'gpt-6.3-astra', prompt: 'Carry on', steps }, command.split(' ').slice(1));

  const { events } = await project.json('agent', 'session', 'show', session_id);
  assert.equal(
    ofKind(events, 'tool-use').map(({ source, tool }) => [source, tool.input.command, tool.output]),
    [['transcript', 'echo one', 'one\n']],
  );
});

test.run();
