import { spawnSync } from 'node:child_process';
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
  assert.is(await complete('ag'), 'agent');
  assert.is(await complete('sess'), 'session');
  assert.is(await complete('session l'), 'list');
  assert.is(await complete('session list --s'), '--since');
  assert.is(await complete('agent session list --s'), '--since');
  assert.is(await complete('agent session list --agent cla'), 'claude-code');
  assert.is(await complete('agent session show '), 'abc-123');
  assert.is(await complete('agent session list --limit '), '');
  assert.is(await complete('agent session export abc --format '), 'md html jsonl');
  assert.is(await complete('agent add cop'), 'copilot');
  assert.is(await complete('completion '), 'bash zsh fish');
});

const withShell = (shell) => (name, body) =>
  spawnSync(shell, ['--version']).error ? test.skip(name, body) : test(name, body);

withShell('fish')('fish completes commands, and files where libra offers nothing', async () => {
  using project = sandbox();
  const script = "libra completion fish | source; complete -C 'libra agent sess'; complete -C 'libra agent blame READ'";
  const { stdout } = await run('fish', ['--no-config', '-c', script], { cwd: project.dir, env: project.env });
  assert.match(stdout, /^session\nREADME\.md\s*$/);
});

withShell('zsh')('zsh completes commands, and files where libra offers nothing', async () => {
  using project = sandbox();
  // zsh completes only in its line editor, so the lines are typed at a shell on a pseudo-terminal.
  const script = `
    zmodload zsh/zpty; zpty shell zsh -f -i
    zpty -w shell 'autoload compinit; compinit -u -D; source <(libra completion zsh)'
    for line in $'libra agent sess\\t' $'libra agent blame READ\\t'; zpty -w shell $line$'>>typed\\C-aecho '
    zpty -w shell exit; zpty -r shell >/dev/null`;
  await run('zsh', ['-f', '-c', script], { cwd: project.dir, env: { ...project.env, TERM: 'xterm' }, timeout: 30_000 });
  assert.is(project.read('typed'), 'libra agent session\nlibra agent blame README.md\n');
});

test.run();
