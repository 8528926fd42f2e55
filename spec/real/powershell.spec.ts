import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { PROBE_VARIABLE } from '../../lib/capture/probe.ts';
import { hookCommands, hookInvocation } from '../../lib/hookfile/command.ts';
import { userPath } from '../../lib/settings/user.ts';
import { cases } from '../agents/cases.ts';
import { enable, inspect, machine, readJson, writeScript } from '../setup/support.ts';
import { eventually } from '../support/sandbox.ts';

// The commands that Windows runs, in PowerShell 7 for Linux. Plugins use cmd.exe, which windows.spec.ts covers.

const PWSH = join(process.env.LIBRA_SPEC_POWERSHELL ?? join(homedir(), '.cache/libra-ci/powershell/bin'), 'pwsh');
const OFFLINE = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
const SILENT = { status: 0, stdout: '', stderr: '' };
const AWKWARD = `${JSON.stringify({ prompt: 'Grüße ✓ 日本語 🙂 \'"`$(x)\r\n'.repeat(100_000) })}\r\n`;

function inPowerShell(project, command, { input = '', env } = {}) {
  const options = { cwd: project.dir, env: { ...project.env, ...OFFLINE, ...env }, input, encoding: 'utf8' };
  const { status, stdout, stderr, error } = spawnSync(
    PWSH,
    ['-NoProfile', '-NonInteractive', '-Command', command],
    options,
  );
  if (error?.code === 'ENOENT') throw error;
  return { status, stdout, stderr };
}

const quietly = ({ shell }) => ({ ...SILENT, stdout: shell.answer ? `${shell.answer}\n` : '' });
const commandFor = (shell) =>
  hookCommands(hookInvocation('tool', 'stop', { kind: 'posix', ...shell }, 'project')).command;
const spy = (project, path) => writeScript(project, path, `cat >"$HOME/payload"; echo "$0 $*" >>"$HOME/calls"; exit 2`);

/** The installed hooks that are commands in a file of settings. */
async function commandHooks(project, agent) {
  await enable(project, [agent.name]);
  return (await inspect(project, agent.name)).hooks.filter(({ file }) => file.endsWith('.json'));
}

for (const { agent, play, turn } of cases) {
  test(`${agent.name}: every command reaches libra in PowerShell, and a turn is recorded`, async () => {
    using project = machine();
    const hooks = await commandHooks(project, agent);
    if (hooks.length === 0) return assert.ok((await inspect(project, agent.name)).hooks.length > 0);

    const unused = new Map(hooks.map((hook) => [hook.verb, hook]));
    project.deliver = (verb, payload) => {
      const hook = hooks.find((one) => one.verb === verb);
      unused.delete(verb);
      assert.equal(inPowerShell(project, hook.windowsCommand, { input: JSON.stringify(payload) }), quietly(hook));
      return {};
    };
    await play(project);
    assert.ok(unused.size < hooks.length);
    await eventually(() => project.git('log', '--patch', '--glob=refs/libra/traces').includes(turn.prompt), 'the seal');

    for (const hook of unused.values()) {
      const reply = project.path(`../${hook.verb}.reply`);
      const options = { input: '{}', env: { [PROBE_VARIABLE]: reply } };
      assert.equal(inPowerShell(project, hook.windowsCommand, options), quietly(hook));
      assert.is(readJson(project, reply).problem, undefined);
    }

    rmSync(project.path('../bin/libra'));
    assert.equal(inPowerShell(project, hooks[0].windowsCommand), quietly(hooks[0]));
  });
}

test('no command has syntax that PowerShell 5.1 lacks', async () => {
  using project = machine();
  const hooks = [];
  for (const { agent } of cases) hooks.push(...(await commandHooks(project, agent)));
  const script = `[Console]::In.ReadToEnd() | ConvertFrom-Json | % {
    $tokens = $errors = $null
    $tree = [Management.Automation.Language.Parser]::ParseInput($_, [ref]$tokens, [ref]$errors)
    $errors
    $tokens | ? { $_.Kind -match '^(AndAnd|OrOr|Question)' }
    $tree.FindAll({ $args[0].Background }, $true)
  }`;
  const input = JSON.stringify(hooks.map(({ windowsCommand }) => windowsCommand));
  assert.equal(inPowerShell(project, script, { input }), SILENT);
});

test('a large payload arrives byte for byte, and a failure of libra is not passed on', () => {
  using project = machine();
  rmSync(project.path('../bin/libra'));
  spy(project, '../bin/libra');
  for (const shell of [{}, { mayBeCmd: true }, { embedsPayload: true }]) {
    assert.equal(inPowerShell(project, commandFor(shell), { input: AWKWARD }), SILENT);
    assert.ok(project.read('../home/payload') === AWKWARD);
  }
});

test('a launcher is preferred to PATH, and only one of them runs', () => {
  using project = machine();
  rmSync(project.path('../bin/libra'));
  for (const path of ['../bin/libra', '.git/libra/bin/libra.cmd', '../home/.config/libra/bin/libra.cmd'])
    spy(project, path);
  for (const scope of ['project', 'user'])
    inPowerShell(project, hookCommands(hookInvocation('tool', 'stop', { kind: 'posix' }, scope)).command);
  assert.equal(project.read('../home/calls').trim().split('\n'), [
    `${project.dir}/.git/libra/bin/libra.cmd hooks tool stop`,
    `${project.home}/.config/libra/bin/libra.cmd hooks tool stop --user-wide`,
  ]);
});

test("the user's launcher is looked for where libra puts it, and never in a folder that is relative", () => {
  using project = machine();
  rmSync(project.path('../bin/libra'));
  for (const folder of ['../home/.config', '../my settings', 'shipped', '.config'])
    writeScript(project, `${folder}/libra/bin/libra.cmd`, 'echo "$0"');
  const { command } = hookCommands(hookInvocation('tool', 'stop', { kind: 'posix', mayBeCmd: true }, 'user'));
  const started = (env) => inPowerShell(project, command, { env }).stdout.trim();
  for (const XDG_CONFIG_HOME of ['shipped', './shipped', project.path('../my settings')])
    assert.is(started({ XDG_CONFIG_HOME }), userPath({ ...project.env, XDG_CONFIG_HOME }, 'bin', 'libra.cmd'));
  assert.is(started({ HOME: '.' }), '');
});

test('a payload that the agent pipes into the command arrives, and the answer is printed', () => {
  using project = machine();
  rmSync(project.path('../bin/libra'));
  spy(project, '../bin/libra');
  const command = commandFor({ embedsPayload: true, answer: '{"continue":true}' });
  project.write('../payload.json', '{"prompt":"Grüße ✓"}');
  for (const script of [
    `Get-Content ../payload.json -Raw | & { $input | ${command} }`,
    `@'\n{"prompt":"Grüße ✓"}\n'@ | & ${command}`,
  ]) {
    project.write('../home/payload', '');
    assert.equal(inPowerShell(project, script), { ...SILENT, stdout: '{"continue":true}\n' });
    assert.is(project.read('../home/payload').trim(), '{"prompt":"Grüße ✓"}');
  }
});

test("a rendered extension runs each shell's own command, with its root, its input and its exit status", async () => {
  using project = machine();
  const script = 'process.stdout.write(`${process.argv[2]} ${fs.readFileSync(0)}`); process.exitCode = 2;';
  project.write('ext/say.cjs', `const fs = require('fs'); ${script}`);
  const say = (word) => `node "\${extensionRoot}/say.cjs" '${word}'`;
  const hooks = [{ id: 'say', event: 'PreToolUse', matcher: 'shell', command: say('sh'), powershell: say('pwsh') }];
  project.write('ext/extension.json', JSON.stringify({ name: 'demo', version: '1', hooks }));
  await project.json('extension', 'render', 'ext', '--out', 'my out');

  const groups = readJson(project, 'my out/claude/hooks/hooks.json').hooks.PreToolUse;
  assert.equal(
    groups.map(({ matcher }) => matcher),
    ['Bash', 'PowerShell'],
  );
  const command = groups[0].hooks[0].command.replaceAll('${CLAUDE_PLUGIN_ROOT}', project.path('my out/claude'));
  assert.equal(inPowerShell(project, command, { input: 'é' }), { status: 2, stdout: 'pwsh é', stderr: '' });
  for (const shell of ['sh', 'bash', 'zsh']) {
    const { status, stdout, stderr } = spawnSync(shell, ['-c', command], {
      env: project.env,
      input: 'é',
      encoding: 'utf8',
    });
    assert.equal([status, stdout, stderr], [2, 'sh é', '']);
  }

  const [{ powershell }] = readJson(project, 'my out/copilot/hooks.json').hooks.preToolUse;
  const env = { COPILOT_PLUGIN_ROOT: project.path('my out/copilot') };
  assert.is(inPowerShell(project, powershell, { input: 'é', env }).stdout, 'pwsh é');
});

test.run();
