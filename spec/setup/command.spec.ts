import { cpSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { verbOf } from '../../lib/hookfile/command.ts';
import { findProgram } from '../../lib/support/programs.ts';
import { run } from '../support/sandbox.ts';
import { enable, faults, inspect, machine, SHARED, writeScript } from './support.ts';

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

test.run();
