import { existsSync, mkdirSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { HOOKS, installClaude, LOCAL, machine, SHARED, snapshot, writeScript } from './support.ts';

test('enable takes the agents that it finds, and both commands say what they changed', async () => {
  using project = machine();
  installClaude(project, '2.1.358');
  project.write('../home/.claude/projects/earlier/one.jsonl', '');
  mkdirSync(project.path('apps'));

  const { stdout } = await project.at('apps').libra(['agent', 'enable']);

  assert.match(stdout, `Enabled Claude Code\n  created  ${SHARED}\n  created  ${LOCAL}\n`);
  assert.match(stdout, 'libra session list');
  assert.not(existsSync(project.path(HOOKS)));
  assert.match((await project.libra(['agent', 'add', 'claude'])).stdout, 'Claude Code is already enabled.');
  const { files } = await project.json('agent', 'disable');
  assert.equal(files[0], { path: project.path(SHARED), change: 'removed', agent: 'claude-code' });
  assert.is((await project.libra(['agent', 'remove', 'codex'])).stdout, 'Nothing to disable here.\n');
});

test('an agent that is only installed gets no file for the team', async () => {
  using project = machine();
  installClaude(project, '2.1.358');
  for (const program of ['copilot', 'codex']) writeScript(project, `../bin/${program}`, '');
  mkdirSync(project.path('../home/.claude/projects'), { recursive: true });
  const enabled = async () => (await project.json('enable')).agents.map(({ name }) => name);

  assert.equal(await enabled(), ['claude-code', 'codex', 'copilot']);
  assert.is(project.git('status', '--porcelain'), '');

  await project.json('disable');
  project.write('../home/.codex/sessions/2026/one.jsonl', '');
  const { stdout } = await project.libra(['enable']);
  assert.match(stdout, 'Used on this machine: Codex\nInstalled, with no session yet: Claude Code, Copilot CLI\n');
  assert.match(stdout, 'Copilot CLI is left out. `libra enable --agent copilot` adds it.');
  assert.is(project.git('status', '--porcelain'), '');

  project.write('../home/.copilot/session-state/one/events.jsonl', '');
  await enabled();
  assert.is(project.git('status', '--porcelain'), '?? .github/');
});

test('enable refuses, with a next step, what it cannot do', async () => {
  using project = machine();
  const original = snapshot(project);
  const refusals = [
    [[], 128, /found no coding agent.*\nhint: .*--agent/],
    [['--agent', 'claude', '--agent', 'vim'], 129, /"vim" is not an agent.*\nhint: .*claude-code/],
    [['--agent', 'gemini'], 129, /uninstall-only\nhint: .*libra agent remove gemini/],
  ];
  for (const [flags, status, words] of refusals) {
    const result = await project.libra(['agent', 'enable', ...flags]);
    assert.is(result.status, status);
    assert.match(result.stderr, words);
  }
  assert.equal(snapshot(project), original);
});

test("remove gemini cleans stale entries, and keeps comments and other tools' hooks", async () => {
  using project = machine();
  const stale = (verb) => `{ "type": "command", "command": "libra hooks gemini ${verb}" }`;
  project.write('../home/.gemini/settings.json', `{"hooks": {"SessionEnd": [{"hooks": [${stale('session-end')}]}]}}`);
  project.write(
    '.gemini/settings.json',
    `// team settings
{
  "hooks": {
    "enabled": true, // old switch
    "BeforeTool": [
      { "matcher": "*", "hooks": [${stale('tool-use')}, { "command": "lint" }] }
    ],
    "AfterAgent": [
      /* why */
      { "hooks": [${stale('stop')}] }
    ]
  }
}
`,
  );

  const { files } = await project.json('agent', 'remove', 'gemini');

  assert.is(files.length, 2);
  assert.is(project.read('../home/.gemini/settings.json'), '{}\n');
  assert.is(
    project.read('.gemini/settings.json'),
    `// team settings
{
  "hooks": {
    "enabled": true, // old switch
    "BeforeTool": [
      { "matcher": "*", "hooks": [{ "command": "lint" }] }
    ]
    /* why */
  }
}
`,
  );
});

test.run();
