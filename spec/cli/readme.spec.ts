import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { commandLines, page } from '../support/manual.ts';
import { run, sandbox } from '../support/sandbox.ts';
import { playStory } from '../support/story.ts';

test("the README's first screen is what libra prints", async () => {
  using project = sandbox({ env: { NO_COLOR: '1', LIBRA_PAGER: '' } });
  await playStory(project);
  const [, block] = /```console\n([^]*?)```/.exec(page('README.md'));
  const examples = block.split(/^\$ /m).slice(1);

  assert.is(examples.length, 3);
  for (const [line, ...shown] of examples.map((example) => example.split('\n'))) {
    const { stdout } = await run('script', ['-qec', `stty cols 100; ${line}`, '/dev/null'], {
      cwd: project.dir,
      env: project.env,
    });
    for (const part of shown.join('\n').split(/\n…\n/))
      assert.ok(stdout.replaceAll('\r', '').includes(part), `${line}:\n${stdout}`);
  }
});

test("the README's commands work, one after another", async () => {
  using project = sandbox();
  mkdirSync(join(project.home, '.claude'));
  project.git('init', '--quiet', '--bare', '../remote.git');
  project.git('remote', 'add', 'origin', '../remote.git');
  const { id } = await playStory(project);
  const [checkpoint] = (await project.json('checkpoint', 'list')).checkpoints;

  const printed = new Map();
  // `browse` runs until it is stopped, and has specs of its own.
  for (const line of commandLines('README.md', 'libra').filter((command) => command !== 'libra browse')) {
    // With no terminal to ask on, forgetting needs --yes.
    const typed = line
      .replace('forget ID', '$& --yes')
      .replace(/\bID\b/, line.includes('checkpoint') ? checkpoint.id : id);
    const { status, stdout, stderr } = await run('sh', ['-c', typed], { cwd: project.dir, env: project.env });
    assert.is(status, 0, `${line}: ${stderr}`);
    printed.set(line, stdout);
  }

  const readings = [...printed].filter(([line]) => /\b(session list|show|search|blame|why|review$)\b/.test(line));
  assert.ok(readings.length >= 5);
  for (const [line, stdout] of readings) assert.match(stdout, /charged twice|retry queue/, line);
  for (const file of ['session.html', 'review.html', 'report.html']) assert.match(project.read(file), 'charged twice');
  assert.match(project.git('status', '--short'), '?? src/queue.js');
  assert.match(
    project.git('--git-dir=../remote.git', 'show', `refs/libra/traces/claude-code/${id}:summary.json`),
    '"forgotten"',
  );
});

test.run();
