import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ClaudeSession } from '../support/claude-session.ts';
import { run, sandbox } from '../support/sandbox.ts';

test('bash completes commands, flags, agents and session ids', async () => {
  using project = sandbox();
  await new ClaudeSession(project, { id: 'abc-123' }).play('Go');
  const script =
    'source <(libra completion bash); COMP_WORDS=(libra "$@"); COMP_CWORD=$#; _libra; echo "${COMPREPLY[*]}"';
  const complete = async (line) => {
    const { stdout } = await run('bash', ['-c', script, 'bash', ...line.split(' ')], {
      cwd: project.dir,
      env: project.env,
    });
    return stdout.trim();
  };

  assert.is(await complete('agent sess'), 'session');
  assert.is(await complete('agent session list --s'), '--since');
  assert.is(await complete('agent session list --agent cl'), 'claude-code');
  assert.is(await complete('agent session show '), 'abc-123');
  assert.is(await complete('agent session list --limit '), '');
});

test.run();
