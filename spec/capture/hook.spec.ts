import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ofKind, optIn } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { eventually, sandbox } from '../support/sandbox.ts';

const TOKEN = ['ghp', createHash('sha256').update('hook').digest('base64').replaceAll(/\W/g, 'x').slice(0, 36)].join(
  '_',
);

const hook = (project, args, payload) => project.libra(['hooks', ...args], { input: JSON.stringify(payload) });

test('hooks alone put a turn into git, without the secret that was typed', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project, { built: true });
  const ref = `refs/libra/traces/claude-code/${session.id}`;

  await session.play(`deploy with ${TOKEN}`, () => session.shell(`echo ${TOKEN}`), 'Deployed.');

  await eventually(() => project.git('for-each-ref', ref) && project.git('log', '-p', ref).includes('"kind":"stop"'));
  assert.match(project.git('grep', '-h', 'deploy with', ref), '[REDACTED:');
  assert.not.match(project.everythingStored(), TOKEN.slice(4));
  assert.is(project.git('fsck', '--strict', '--no-dangling'), '');

  const {
    session: summary,
    events,
    redactions,
  } = await project.json('agent', 'session', 'show', session.id.slice(0, 6));
  assert.equal([summary.turns, summary.tool_calls, summary.state], [1, 1, 'active']);
  assert.equal(summary.tokens, { input: 20, output: 10, cache_read: 200, cache_write: 2 });
  assert.equal(ofKind(events, 'prompt')[0].git, {
    branch: 'main',
    head: project.git('rev-parse', 'HEAD'),
    author: 'Dev <dev@example.com>',
  });
  assert.equal(Object.values(redactions), [3]);
});

test('a journal is readable by its owner only, and a reader sees it at once', async () => {
  using project = sandbox();
  await project.hook('claude', 'tool-use', { session_id: 'one', tool_name: 'Bash', tool_input: { command: 'ls' } });

  const folder = project.path('.git/libra/journal');
  assert.is(statSync(folder).mode & 0o777, 0o700);
  assert.equal(
    readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777),
    [0o600],
  );
  assert.is((await project.json('agent', 'session', 'list')).sessions[0].tool_calls, 1);
});

test('a bad payload exits 1, names its fault and repeats none of its content', async () => {
  using project = sandbox();
  const cases = [
    ['', 'stdin is empty'],
    [`{"prompt": "${TOKEN}`, 'stdin is not valid JSON'],
    ['[]', 'it is not a JSON object'],
    ['{"prompt": "hi"}', '"session_id" is missing'],
    ['{"session_id": "one"}', '"prompt" is missing'],
    [`{"session_id": "one", "prompt": ["${TOKEN}"]}`, '"prompt" must be of type string'],
  ];
  for (const [input, reason] of cases) {
    const { status, stdout, stderr } = await project.libra(['hooks', 'claude', 'prompt'], { input });
    assert.equal([status, stdout, stderr.split('\n')[0]], [1, '', `error: invalid hook payload: ${reason}`]);
  }
  assert.is(project.git('for-each-ref', 'refs/libra'), '');
});

test('bad usage exits 1, which no agent takes for a veto', async () => {
  using project = sandbox();
  for (const args of [[], ['claude'], ['nobody', 'stop'], ['claude', 'dance'], ['claude', 'stop', '--loud']]) {
    const { status, stdout, stderr } = await hook(project, args, { session_id: 'one' });
    assert.equal([status, stdout], [1, '']);
    assert.match(stderr, 'libra hooks <provider> <verb>');
  }
});

test('a stale Gemini hook says how to remove it', async () => {
  using project = sandbox();
  const { status, stdout, stderr } = await hook(project, ['gemini', 'BeforeTool', '--whatever'], {});
  assert.equal([status, stdout], [1, '']);
  assert.match(stderr, 'libra agent remove gemini');
});

test('a failure on our side exits 0', async () => {
  using project = sandbox();
  project.write('.git/libra/journal', 'a file where a folder should be');
  const { status, stdout } = await hook(project, ['claude', 'stop'], { session_id: 'one' });
  assert.equal([status, stdout], [0, '']);
  assert.match(project.read('.git/libra/failures.log'), '"step":"stop"');
});

test('user-wide hooks record only where they were enabled', async () => {
  using project = sandbox();
  const payload = { session_id: 'one', cwd: project.dir, tool_name: 'Bash' };
  const { status, stdout, stderr } = await hook(project, ['codex', 'tool-use'], payload);
  assert.equal([status, stdout, stderr.trimEnd().split('\n').length], [0, '', 1]);
  assert.not(readdirSync(project.path('.git')).includes('libra'));

  optIn(project, 'codex');
  const recorded = await hook(project, ['--json', 'codex', 'tool-use'], payload);
  assert.equal(JSON.parse(recorded.stdout), { ok: true, command: 'hooks', data: { session_id: 'one', recorded: 1 } });
});

test.run();
