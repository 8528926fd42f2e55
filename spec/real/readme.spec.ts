import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { npmEnvironment } from '../support/install.ts';
import { commandLines } from '../support/manual.ts';
import { PROJECT, run, sandbox } from '../support/sandbox.ts';

/** Runs the README's npm line that holds `words`, in a fresh clone of what is committed. */
async function inFreshClone(project, words, env = {}) {
  const line = commandLines('README.md', 'npm').find((candidate) => candidate.includes(words));
  assert.ok(line, `the README has a line with "${words}"`);
  const cwd = join(project.root, 'clone');
  project.git('clone', '--quiet', PROJECT, cwd);
  const { status, stdout, stderr } = await run('sh', ['-c', line], { cwd, env: { ...npmEnvironment(), ...env } });
  assert.is(status, 0, `${line}: ${stderr}`);
  return stdout;
}

test('the demo runs in a fresh clone', async () => {
  using project = sandbox();
  // The demo leaves its repository behind, to look around in.
  const shown = await inFreshClone(project, 'npm run demo', { TMPDIR: project.root });
  assert.match(shown, /\$ libra why [^]*Prompt +yes\n[^]*\$ libra review\n## Problem/);
});

test('a global install from a git URL gives a libra that works', async () => {
  using project = sandbox();
  const prefix = join(project.root, 'prefix');
  await inFreshClone(project, 'npm install -g', { npm_config_prefix: prefix });
  const libra = (...args) => run(join(prefix, 'bin/libra'), args, { cwd: project.dir, env: project.env });

  assert.match((await libra('agent', 'enable', 'claude-code')).stdout, 'Enabled Claude Code');
  assert.match((await libra('agent', 'doctor')).stdout, 'No problems.');
});

test.run();
