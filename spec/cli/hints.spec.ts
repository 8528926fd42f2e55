import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sandbox } from '../support/sandbox.ts';

async function said(project, line) {
  const { stdout, stderr } = await project.libra(line.split(' '));
  return (stdout + stderr).replaceAll(/\s+/g, ' ');
}

async function assertEachSays(project, cases) {
  for (const [line, words] of Object.entries(cases)) assert.match(await said(project, line), words);
}

test('outside a repository, a command says what it can do from there', async () => {
  using project = sandbox();
  await assertEachSays(project.at('../home'), {
    enable: 'add --global',
    disable: 'add --global',
    status: '`libra list`',
    'search retry': 'add --all-repos',
    'session list': 'add --all-repos',
    why: /name it with -C\. $/,
  });
});

test('with no sessions, a reader offers to enable only if nothing is recorded', async () => {
  using project = sandbox();
  await project.json('enable', '--global', 'claude');
  for (const line of ['session list', 'search retry', 'stats', 'why', 'blame README.md']) {
    const text = await said(project, line);
    assert.match(text, 'Recording is on');
    assert.not.match(text, 'libra enable');
  }

  assert.match(await said(project, 'disable'), '`libra enable --local` starts recording again');
  assert.match(await said(project, 'session list'), 'libra enable --local record the next ones');
});

test('a habit from another tool leads to the way that libra does it', async () => {
  using project = sandbox();
  project.git('init', '--quiet', '--bare', '../remote');
  project.git('remote', 'add', 'origin', '../remote');
  await assertEachSays(project, {
    init: 'Did you mean `libra enable`?',
    'session ls': 'Did you mean `libra session list`?',
    'doctor --fix': 'Did you mean --repair?',
    'session list -n 3': 'Did you mean --limit?',
    'import old-laptop': '`libra import --help`',
    'enable ../work': 'Folders go with --global',
    'push origin main': 'use --remote',
    'pull origin': 'use --remote',
    'why README.md': '`libra blame FILE`',
  });
});

test('why and review say that there is no commit yet', async () => {
  using project = sandbox({ commit: false });
  await assertEachSays(project, { why: 'no commits yet', review: 'no commits yet' });
});

test('enable --mcp names an agent that did not get the server', async () => {
  using project = sandbox();
  await assertEachSays(project, {
    'enable --mcp cline claude': /is registered with Claude Code\..* cannot register the MCP server with Cline /,
    'enable --global --mcp vscode': 'cannot register the MCP server with VS Code',
  });
  assert.not.match(await said(project, 'enable cline'), 'MCP');
});

test.run();
