import stringWidth from 'string-width';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { renderSessionList } from '../../lib/cli/commands/session/list-view.ts';
import { screenOf } from '../../lib/cli/text/screen.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';

test('an empty list says what to do next', async () => {
  using project = sandbox();
  const { status, stdout } = await project.libra(['agent', 'session', 'list']);
  assert.is(status, 0);
  assert.match(stdout, /No sessions yet[^]*libra enable/);
});

test('list gives the latest first, and filters', async () => {
  using project = sandbox();
  await new ClaudeSession(project, { id: 'abc-1' }).play('First');
  project.git('switch', '--quiet', '--create', 'topic');
  await new ClaudeSession(project, { id: 'abc-2' }).play('Second');
  const titles = async (...flags) =>
    (await project.json('agent', 'session', 'list', ...flags)).sessions.map(({ title }) => title);

  assert.equal(await titles('--since', '1h', '--agent', 'claude'), ['Second', 'First']);
  assert.equal(await titles('--limit', '1'), ['Second']);
  assert.equal(await titles('--branch', 'main'), ['First']);
  assert.equal(await titles('--agent', 'codex'), []);
  assert.equal(await titles('--since', '2999-01-01'), []);

  const { status, stdout, stderr } = await project.libra(['agent', '--json', 'session', 'show', 'abc']);
  assert.equal([status, stdout, JSON.parse(stderr).error_code], [128, '', 'ambiguous-id']);
});

test('the table fits the terminal', async () => {
  using project = sandbox();
  const { summary } = await (await new ClaudeSession(project).play('日本語 🙂 '.repeat(30))).read();
  for (const columns of [50, 80, 120]) {
    const screen = screenOf({ isTTY: true, columns }, { NO_COLOR: '1' });
    const [, row] = renderSessionList({ sessions: [summary], total: 1 }, { idLength: () => 8 }, screen).split('\n');
    assert.ok(stringWidth(row) <= columns && stringWidth(row) >= columns - 1, row);
  }
});

test('show is a timeline, with bodies on request and no escape that a terminal would obey', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  await session.play(
    'Fix \x1b]0;owned\x07it',
    () => session.tool('Bash', { command: 'make' }, () => 'built \x1b[2Jfine'),
    'Fixed.',
  );
  const show = async (...flags) => (await project.libra(['agent', 'session', 'show', session.id, ...flags])).stdout;

  assert.match(await show(), /Turn 1 .*\n> Fix ␛\]0;owned␇it\n\n {2}• Bash make\n\n {2}Fixed\.\n/);
  assert.match(await show('--full'), '| built ␛[2Jfine');
  assert.is(await show('--quiet'), '');
});

test('usage errors exit 129 on stderr, and help hides the hooks', async () => {
  using project = sandbox();
  const cases = [
    [['session', 'lst'], 'Did you mean `libra session list`?'],
    [['agent', 'session', 'list', '--loud'], 'libra session list --help'],
    [['agent', 'session', 'list', '--since', 'lately'], '--since cannot read "lately"'],
    [['clean', '--older-than', '2026-02-31', '--dry-run'], '--older-than cannot read "2026-02-31"'],
    [['stats', '--since', '2026-02-29'], '--since cannot read "2026-02-29"'],
    [['stats', '--since', '2024-02-29T23:00:00-05:00', '--until', '2026-04-31T10:00:00Z'], '--until cannot read'],
  ];
  for (const [args, words] of cases) {
    const { status, stdout, stderr } = await project.libra(args);
    assert.equal([status, stdout], [129, '']);
    assert.match(stderr, words);
  }
  const { stdout } = await project.libra(['--help']);
  assert.match(stdout, /^ {2}session list /m);
  assert.not.match(stdout, /^ +hooks/m);
  assert.equal(
    stdout.split('\n').filter((line) => line.length > 80),
    [],
  );
  assert.match((await project.libra(['agent', 'session', 'show', '--help'])).stdout, 'libra session show 5d1b');
});

test.run();
