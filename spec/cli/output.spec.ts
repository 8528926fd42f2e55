import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Output } from '../../lib/cli/output.ts';
import { listSessions } from '../../lib/sessions/list.ts';
import { Sessions } from '../../lib/sessions/sessions.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { LIBRA, run, sandbox } from '../support/sandbox.ts';

function terminal({ env = {}, flags = {}, isTTY = true } = {}) {
  const written = [];
  const stream = { isTTY, columns: 80, rows: 24, write: (text) => written.push(text) };
  return { output: new Output({ stdout: stream, stderr: stream }, env, flags), text: () => written.join('') };
}

test('JSON escapes what a terminal would obey, and loses nothing', async () => {
  const { output, text } = terminal({ flags: { json: true } });
  const title = 'é \x9b2J \u202e';
  await output.result('test', { title }, () => '');
  assert.match(text(), 'é \\u009b2J \\u202e');
  assert.is(JSON.parse(text()).data.title, title);
});

test('progress shows each new step, is cleared by the result, and is for terminals only', async () => {
  const played = async (options) => {
    const { output, text } = terminal(options);
    output.progress('Scanning 1 of 2');
    output.progress('Sending');
    await output.result('test', {}, () => 'done');
    return text();
  };
  assert.is(await played(), '\r\x1b[KScanning 1 of 2… \r\x1b[KSending… \r\x1b[Kdone\n');
  assert.is(await played({ isTTY: false }), 'done\n');
  assert.is(await played({ env: { TERM: 'dumb' } }), 'done\n');
  assert.is(await played({ flags: { quiet: true } }), '');
});

test('the first reading of the sessions reports progress, and a later one has none to report', async () => {
  using project = sandbox();
  for (const id of ['one', 'two']) await new ClaudeSession(project, { id }).play('Go');
  const reports = async () => {
    const messages = [];
    using sessions = await Sessions.open(project.repository, (message) => messages.push(message));
    await listSessions(sessions);
    return messages;
  };
  assert.equal(await reports(), ['Indexing 1 of 2 sessions']);
  assert.equal(await reports(), []);
});

test('closed pipes end a command quietly, with its own exit code', async () => {
  using project = sandbox();
  for (const [word, expected] of [
    ['--help', 0],
    ['nothing', 129],
  ]) {
    const child = spawn(process.execPath, [LIBRA, word], { cwd: project.dir, env: project.env });
    child.stdout.destroy();
    child.stderr.destroy();
    assert.equal(await once(child, 'exit'), [expected, null]);
  }
});

if (existsSync('/dev/full'))
  test('output that cannot be written is an error like any other', async () => {
    using project = sandbox();
    const { status, stderr } = await run('sh', ['-c', 'libra --version --json >/dev/full'], { env: project.env });
    assert.equal([status, JSON.parse(stderr).error_code], [128, 'io']);
  });

test.run();
