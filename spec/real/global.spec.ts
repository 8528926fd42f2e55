import { readdirSync, rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { cloneTo } from '../setup/scopes.ts';
import { eventually, sandbox } from '../support/sandbox.ts';
import { drive } from './drivers/drive.ts';

const AGENTS = [
  { driver: 'claude', name: 'claude-code', call: { tool: 'mcp__libra__sessions' } },
  {
    driver: 'codex',
    name: 'codex',
    call: { namespace: 'mcp__libra', tool: 'sessions' },
    above: ['--skip-git-repo-check'],
  },
  { driver: 'copilot', name: 'copilot', call: { tool: 'libra-sessions' } },
  { driver: 'opencode', name: 'opencode', call: { tool: 'libra_sessions' } },
];

const writing = (prompt, ...paths) => ({
  prompt,
  steps: [...paths.map((path) => ({ write: path, content: `${prompt}\n` })), { say: 'Written.' }],
});

/** The turns and tool calls of each session, once this many have ended. */
async function ended(clone, count, before = async () => {}) {
  const list = async () => {
    await before();
    const { sessions } = await clone.json('session', 'list');
    return sessions.filter(({ state }) => state === 'ended').length >= count && sessions;
  };
  const sessions = await eventually(list, `${count} sessions in ${clone.dir}`);
  return sessions.map(({ turns, tool_calls }) => [turns, tool_calls]);
}

for (const { driver, name, above = [] } of AGENTS.slice(0, 2)) {
  test(`one enable --global records the real ${name} in new clones, from above them, and for the team`, async () => {
    using project = sandbox();
    project.write('../work/notes.txt', '');
    const work = project.at('../work');
    await work.json('enable', '--global', '.', '--agent', name);
    const [api, web, secret] = ['api', 'web', 'secret'].map((folder) => cloneTo(project, `../work/${folder}`));
    await secret.json('disable', '--local');
    await api.json('push', '--auto', 'on', '--yes');
    const teammate = cloneTo(project, '../teammate');

    await drive(driver, secret, writing('Unseen', 'a.txt'));
    await drive(driver, teammate, writing('Elsewhere', 'a.txt'));
    await drive(driver, api, writing('Inside', 'a.txt'));

    assert.equal(await ended(api, 1), [[1, 1]]);
    assert.is(api.git('status', '--porcelain', '--ignored'), '?? a.txt');
    assert.equal(await ended(teammate, 1, () => teammate.json('pull')), [[1, 1]]);

    await drive(driver, work, writing('Above', 'web/b.txt', 'secret/b.txt'), above);

    await eventually(async () => (await web.json('blame', 'b.txt')).lines[0].session_id, 'the session from above');
    assert.equal(readdirSync(secret.repository.libraDir), ['opted-out']);
    assert.is(secret.git('for-each-ref', 'refs/libra'), '');
  });
}

for (const { driver, name, call } of AGENTS) {
  test(`the real ${name} is recorded once with both scopes, and by the user's alone with no libra on PATH`, async () => {
    using project = sandbox();
    // The driver sets this, and it moves the file that holds Claude Code's servers.
    project.env.CLAUDE_CONFIG_DIR = project.path('../home/.claude');
    const clone = cloneTo(project, '../clone');
    await project.json('enable', name);
    await project.json('enable', '--global', '--mcp', name);

    await drive(driver, project, writing('Twice', 'a.txt'));
    assert.equal(await ended(project, 1), [[1, 1]]);
    assert.is((await project.json('checkpoint', 'list')).checkpoints.length, 1);

    rmSync(project.path('../bin/libra'));
    await drive(driver, clone, writing('Once', 'a.txt'));
    assert.equal(await ended(clone, 1), [[1, 1]]);
    const [earlier] = (await clone.json('session', 'list')).sessions;
    const { request } = await drive(driver, clone, { prompt: 'Recall', steps: [{ ...call, input: {} }] });
    assert.match(JSON.stringify(request), earlier.id.slice(0, 8));
    assert.ok((await clone.json('doctor')).healthy);
  });
}

test.run();
