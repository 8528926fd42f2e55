import { existsSync, mkdirSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { HOOKS, installClaude, LOCAL, machine, SHARED, snapshot } from './support.ts';

test('enable takes the agents that it finds, and both commands say what they changed', async () => {
  using project = machine();
  installClaude(project, '2.1.358');
  project.write('../home/.claude/projects/earlier/one.jsonl', '');
  mkdirSync(project.path('apps'));

  const { stdout } = await project.at('apps').libra(['agent', 'enable']);

  assert.match(stdout, `Enabled Claude Code\n  created  ${SHARED}\n  created  ${LOCAL}\n`);
  assert.match(stdout, 'libra agent session list');
  assert.not(existsSync(project.path(HOOKS)));
  assert.match((await project.libra(['agent', 'add', 'claude'])).stdout, 'Claude Code is already enabled.');
  const { files } = await project.json('agent', 'disable');
  assert.equal(files[0], { path: project.path(SHARED), change: 'removed', agent: 'claude-code' });
  assert.is((await project.libra(['agent', 'remove', 'codex'])).stdout, 'Nothing to disable here.\n');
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
