import { chmodSync, cpSync, existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { trustHash } from '../../lib/agents/codex/install-trust.ts';
import { senderHooks } from '../../lib/agents/plugin-sender.ts';
import { hookCommands, hookInvocation, MCP_COMMAND, USER_MCP_COMMAND, verbOf } from '../../lib/hookfile/command.ts';
import { userPath } from '../../lib/settings/user.ts';
import { findProgram } from '../../lib/support/programs.ts';
import { LIBRA, run } from '../support/sandbox.ts';
import { CONFIG, editJson, enable, faults, HOOKS, inspect, machine, readJson, SHARED, writeScript } from './support.ts';

const SILENT = { status: 0, stdout: '', stderr: '' };
const POSIX_SHELLS = ['sh', 'bash'];
const ACCOUNT_SHELLS = ['sh', 'bash', 'zsh', 'fish'];

/** Enables both agents with a stand-in libra, under an awkward path, that notes how it was called. */
async function enabled() {
  const project = machine();
  rmSync(project.path('../bin/libra'));
  const script = project.path("../it's here/libra");
  writeScript(project, script, 'echo "$* $(cat)" >> "$HOME/calls"; exit "${STATUS:-0}"');
  await enable(project, ['claude', 'codex'], { self: ['/bin/sh', script] });
  return Object.assign(project, { script });
}

/** Runs the agent's stop hook in each shell that it may use and this machine has, and gives the calls of each run. */
async function fire(project, agent, cwd, env = {}) {
  const { command, shell } = (await inspect(project, agent)).hooks.find(({ event }) => event === 'Stop');
  const shells = (shell.kind === 'posix' ? POSIX_SHELLS : ACCOUNT_SHELLS).map((name) => findProgram(name, process.env));
  const calls = new Set();
  for (const program of shells.filter(Boolean)) {
    project.write('../home/calls', '');
    const options = { cwd: project.path(cwd), env: { ...project.env, ...env }, input: 'payload' };
    assert.equal(await run(program, ['-c', command], options), SILENT, program);
    calls.add(project.read('../home/calls'));
  }
  return [...calls];
}

const once = (agent) => [`hooks ${agent} stop payload\n`];

test('every command names its hook, cannot fail and holds no path of this machine', async () => {
  using project = await enabled();
  for (const agent of ['claude', 'codex']) {
    const { hooks } = await inspect(project, agent);
    assert.ok(hooks.length >= 8);
    for (const { command, verb } of hooks)
      assert.match(command, new RegExp(`libra hooks ${agent} ${verb} .*\\|\\| true`));
  }
  assert.not.match(project.read(SHARED), project.root);
});

for (const agent of ['claude', 'codex']) {
  test(`${agent}: libra on PATH runs once, without git`, async () => {
    using project = await enabled();
    cpSync(project.script, project.path('../bin/libra'));
    project.write('../home/git-ran', '');
    const { PATH } = project.env;
    writeScript(project, '../spy/git', 'echo ran > "$HOME/git-ran"');
    assert.equal(await fire(project, agent, '.', { PATH: `${project.path('../spy')}:${PATH}` }), once(agent));
    assert.is(project.read('../home/git-ran'), '');
  });

  test(`${agent}: without libra on PATH the launcher runs, from a subdirectory and a linked work tree too`, async () => {
    using project = await enabled();
    mkdirSync(project.path('apps/api'), { recursive: true });
    project.git('worktree', 'add', '--quiet', '../linked');
    for (const cwd of ['.', 'apps/api', '../linked'])
      assert.equal(await fire(project, agent, cwd, { STATUS: '1' }), once(agent));
  });

  test(`${agent}: a launcher that the checkout ships in a folder like a repository is never run`, async () => {
    using project = await enabled();
    project.git('init', '--quiet', '--bare', 'shipped');
    writeScript(project, 'shipped/libra/bin/libra', 'echo shipped >> "$HOME/calls"');
    for (const env of [{}, { CLAUDE_PROJECT_DIR: project.path('shipped') }])
      assert.equal(await fire(project, agent, 'shipped', env), once(agent));
  });

  test(`${agent}: a teammate without libra sees nothing, even outside a repository or without git`, async () => {
    using project = await enabled();
    rmSync(project.path('.git/libra/bin'), { recursive: true });
    assert.equal(await fire(project, agent, '.'), ['']);
    assert.equal(await fire(project, agent, '../home'), ['']);
    assert.equal(await fire(project, agent, '.', { PATH: project.path('../bin') }), ['']);
  });
}

test('the launcher is found after Claude Code has left the project', async () => {
  using project = await enabled();
  assert.equal(await fire(project, 'claude', '../home', { CLAUDE_PROJECT_DIR: project.dir }), once('claude'));
});

test('a launcher whose libra is gone is silent, and reported', async () => {
  using project = await enabled();
  assert.equal(await faults(project, 'claude'), []);
  rmSync(project.script);
  assert.equal(await fire(project, 'claude', '.'), ['']);
  assert.equal(await faults(project, 'claude'), ['stale']);
  assert.ok(existsSync(project.path('.git/libra/bin/libra')));
});

test('the launcher takes over from a libra on PATH that finds no Node', async () => {
  using project = await enabled();
  project.write('../bin/libra', '#!/usr/bin/env no-such-node\n');
  chmodSync(project.path('../bin/libra'), 0o755);
  for (const agent of ['claude', 'codex']) {
    const { command } = (await inspect(project, agent)).hooks.find(({ event }) => event === 'Stop');
    project.write('../home/calls', '');
    assert.is((await run('sh', ['-c', command], { cwd: project.dir, env: project.env, input: 'payload' })).status, 0);
    assert.equal([project.read('../home/calls')], once(agent));
  }
});

test('a launcher whose Node was removed finds one that is new enough, and the libra beside it', async () => {
  using project = machine();
  const versions = '../home/.nvm/versions/node';
  await enable(project, ['claude'], { self: [project.path(versions, 'v20/bin/node'), LIBRA] });
  assert.equal(await faults(project, 'claude'), ['stale']);
  writeScript(project, `${versions}/v14/bin/node`, 'exit 1');
  writeScript(project, `${versions}/v22/bin/node`, '[ "$1" = -e ] || echo "v22 $*"');
  const launch = () => run(project.path('.git/libra/bin/libra'), ['x'], { env: { ...project.env, PATH: '/nowhere' } });
  assert.is((await launch()).stdout, `v22 ${LIBRA} x\n`);

  await enable(project, ['claude'], { self: ['/gone/node', '/gone/libra'] });
  symlinkSync(LIBRA, project.path(versions, 'v22/bin/libra'));
  assert.is((await launch()).stdout, `v22 ${project.path(versions, 'v22/bin/libra')} x\n`);
});

test('a here-document after the command is its payload, and never runs as code', async () => {
  using project = await enabled();
  const shell = { kind: 'posix', embedsPayload: true, answer: '{"continue":true}' };
  const { command } = hookCommands(hookInvocation('claude', 'stop', shell, 'project'));
  assert.is(verbOf(command, 'claude'), 'stop');
  const ran = await run('sh', ['-c', `${command} <<'END'\n$(touch ran)\nEND`], { cwd: project.dir, env: project.env });
  assert.equal(ran, { ...SILENT, stdout: '{"continue":true}\n' });
  assert.is(project.read('../home/calls'), 'hooks claude stop $(touch ran)\n');
  assert.not(existsSync(project.path('ran')));
});

test('the MCP server starts where the agent is, from PATH or the launcher but never from the checkout', async () => {
  using project = await enabled();
  writeScript(project, project.script, '[ "$1" = --version ] || echo "$0 $* in $PWD: $(cat)"');
  project.git('init', '--quiet', '--bare', 'shipped');
  writeScript(project, 'shipped/libra/bin/libra', 'echo shipped');
  mkdirSync(project.path('apps'));
  const [program, ...args] = MCP_COMMAND;
  const start = async (cwd) =>
    (await run(program, args, { cwd: project.path(cwd), env: project.env, input: 'ping' })).stdout;
  for (const cwd of ['apps', 'shipped'])
    assert.is(await start(cwd), `${project.script} mcp in ${project.path(cwd)}: ping\n`);
  cpSync(project.script, project.path('../bin/libra'));
  assert.is(await start('.'), `${project.path('../bin/libra')} mcp in ${project.dir}: ping\n`);
});

test("the user's launcher is looked for where libra puts it, and never in a folder that is relative", async () => {
  using project = machine();
  rmSync(project.path('../bin/libra'));
  for (const folder of ['../home/.config', '../my settings', '.', 'shipped', '.config', 'C:/shipped', '~/.config'])
    writeScript(project, `${folder}/libra/bin/libra`, 'echo "$0"');
  const hook = (shell) => hookCommands(hookInvocation('tool', 'stop', shell, 'user')).command;
  const account = hook({ kind: 'account', windowsField: 'windows', servesBothScopes: true });
  const [plugin] = senderHooks('tool', 'user', [{ event: 'Stop', verb: 'stop' }]);
  const lines = [
    ...POSIX_SHELLS.map((name) => [name, '-c', hook({ kind: 'posix' })]),
    ...ACCOUNT_SHELLS.map((name) => [name, '-c', account]),
    ['sh', '-c', plugin.command],
    USER_MCP_COMMAND,
  ];
  for (const [name, ...args] of lines) {
    const program = findProgram(name, process.env);
    if (!program) continue;
    const started = async (env) => (await run(program, args, { cwd: project.dir, env })).stdout.trim();
    for (const XDG_CONFIG_HOME of ['shipped', '.', 'C:/shipped', '', undefined, project.path('../my settings')]) {
      const env = { ...project.env, XDG_CONFIG_HOME };
      assert.is(await started(env), userPath(env, 'bin', 'libra'), `${name} with ${XDG_CONFIG_HOME}`);
    }
    for (const HOME of ['.', '']) assert.is(await started({ ...project.env, HOME }), '', `${name} with home ${HOME}`);
  }
});

test("the first release's commands go on working, and enable replaces them and their trust", async () => {
  using project = await enabled();
  const current = [SHARED, HOOKS, CONFIG].map((path) => project.read(path));
  const launch = 'd=$(git rev-parse --git-common-dir) && "$d/libra/bin/libra"';
  const old = {
    [SHARED]: `command -v libra >/dev/null || libra() { ${launch} "$@"; } 2>/dev/null; libra hooks claude stop || true`,
    [HOOKS]: `command -v libra >/dev/null || exec /bin/sh -c '${launch} hooks codex stop || true' 2>/dev/null; libra hooks codex stop || true`,
  };
  for (const [path, command] of Object.entries(old))
    editJson(project, path, ({ hooks }) => (hooks.Stop[0].hooks[0] = { type: 'command', command, timeout: 30 }));
  const [handler] = readJson(project, HOOKS).hooks.Stop[0].hooks;
  const oldTrust = `$1"${trustHash({ event: 'Stop', handler })}"`;
  project.write(CONFIG, project.read(CONFIG).replace(/(:stop:0:0"\]\ntrusted_hash = )".*"/, oldTrust));
  for (const agent of ['claude', 'codex']) {
    assert.equal(await fire(project, agent, '.'), once(agent));
    assert.equal(await faults(project, agent), ['stale']);
  }

  await enable(project, ['claude', 'codex']);

  assert.equal(
    [SHARED, HOOKS, CONFIG].map((path) => project.read(path)),
    current,
  );
});

test('a git that a relative entry of PATH finds in the checkout is never run', async () => {
  using project = machine();
  writeScript(project, 'tools/git', 'touch ran');
  assert.is((await project.libra(['enable', 'claude'], { env: { PATH: `tools:${project.env.PATH}` } })).status, 0);
  assert.not(existsSync(project.path('ran')));
});

test("a command is libra's only if it does nothing else", () => {
  const own = [
    'libra hooks claude stop',
    'libra hooks claude stop --quiet 2>/dev/null || true',
    '/usr/local/bin/libra hooks claude stop',
    '"/My Tools/libra" hooks claude stop',
    'npx -y libra hooks claude stop',
    'command -v libra >/dev/null 2>&1 || exit 0; libra hooks claude stop',
  ];
  const foreign = [
    'echo libra hooks claude stop',
    'libra hooks claude stop && notify',
    'lint; libra hooks claude stop',
    'calibra hooks claude stop',
    'libra hooks codex stop',
    'libra agent push',
  ];
  for (const command of own) assert.is(verbOf(command, 'claude'), 'stop', command);
  for (const command of foreign) assert.is(verbOf(command, 'claude'), undefined, command);
});

test("an empty HOME does not put the user's files in the checkout", () => {
  assert.ok(isAbsolute(userPath({ HOME: '' }, 'repositories')));
});

test.run();
