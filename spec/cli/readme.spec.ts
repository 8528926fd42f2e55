import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ClaudeSession } from '../support/claude-session.ts';
import { commandLines } from '../support/manual.ts';
import { run, sandbox } from '../support/sandbox.ts';

const ID = '01a2d5f9-0000-4000-8000-000000000000';
const CODE = Array.from({ length: 50 }, (_, n) => `export const limit${n} = (calls) => calls.slice(0, ${n});\n`).join(
  '',
);

test("the README's commands work, one after another", async () => {
  using project = sandbox();
  mkdirSync(join(project.home, '.claude'));
  project.git('init', '--quiet', '--bare', '../remote.git');
  project.git('remote', 'add', 'origin', '../remote.git');
  project.git('switch', '--quiet', '--create', 'limit');
  const session = new ClaudeSession(project, { id: ID, built: true });
  await session.play('Add a rate limit', () => session.write('src/app.js', CODE), 'I dropped the queue.');
  const [checkpoint] = (await project.json('agent', 'checkpoint', 'list')).checkpoints;
  project.commit('Limit the rate');

  const printed = new Map();
  for (const line of commandLines('README.md', 'libra')) {
    // With no terminal to ask on, forgetting needs --yes.
    const typed = line
      .replace('forget ID', '$& --yes')
      .replace(/\bID\b/, line.includes('checkpoint') ? checkpoint.id : ID);
    const { status, stdout, stderr } = await run('sh', ['-c', typed], { cwd: project.dir, env: project.env });
    assert.is(status, 0, `${line}: ${stderr}`);
    printed.set(line, stdout);
  }

  const readings = [...printed].filter(([line]) => /\b(session list|show|search|blame|why|review$)\b/.test(line));
  assert.ok(readings.length >= 5);
  for (const [line, stdout] of readings) assert.match(stdout, 'Add a rate limit', line);
  assert.match(project.read('session.html'), 'Add a rate limit');
  assert.match(project.git('status', '--short'), ' D src/app.js');
  assert.match(
    project.git('--git-dir=../remote.git', 'show', `refs/libra/traces/claude-code/${ID}:summary.json`),
    '"forgotten"',
  );
});

test.run();
