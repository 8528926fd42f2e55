import { chmodSync, existsSync, rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { logFailure } from '../../lib/store/failure-log.ts';
import { cases } from '../agents/cases.ts';
import { age, earlier, filesUnder } from '../faults/support.ts';
import { CONFIG, disable, editJson, enable, group, LOCAL, machine, SHARED, writeScript } from '../setup/support.ts';
import { journal } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { LIBRA } from '../support/sandbox.ts';
import { assertRepairs, enabled, problems, withNode } from './support.ts';

test('every agent passes the probe through its installed commands, which leaves no trace', async () => {
  using project = withNode(machine());
  const { agents } = await project.json('agent', 'list');
  const names = agents.filter(({ supports }) => supports.capture).map(({ name }) => name);
  for (const { trust } of cases) trust?.(project);
  await enable(project, names);
  project.write('.libra.json', '{"redaction": {"neverRecord": ["hr/"]}}');
  // A command that opens the repository notes it, for --all-repos.
  await project.json('session', 'list');
  const before = filesUnder(project.root);

  const { checks, healthy } = await project.json('agent', 'doctor');

  assert.ok(healthy);
  const probed = checks.filter(({ message }) => /commands reached .*libra\.cjs$/.test(message));
  assert.equal(
    probed.map(({ name }) => name),
    names.map((name) => `${name} probe`),
  );
  assert.equal(filesUnder(project.root), before);
});

test('a problem exits 1 with its fix, and --repair exits 0 once it is mended', async () => {
  using project = await enabled();
  editJson(project, LOCAL, ({ hooks }) => delete hooks.Stop);
  const found = await project.libra(['agent', 'doctor']);
  assert.is(found.status, 1);
  assert.match(
    found.stdout,
    /FAIL +claude-code hooks +\.claude\/settings\.local\.json: .* Stop is missing\n.*--repair/,
  );
  const mended = await project.libra(['agent', 'doctor', '--repair']);
  assert.is(mended.status, 0);
  assert.match(mended.stdout, /^fixed +claude-code hooks[^]*\nNo problems\.\n$/);
});

const BROKEN_HOOKS = {
  'out of date': ({ hooks }) => (hooks.Stop = [group('/old/bin/libra hooks claude stop')]),
  'in the flat form': ({ hooks }) => (hooks.Stop = hooks.Stop[0].hooks),
  'there more than once': ({ hooks }) => hooks.Stop.push(hooks.Stop[0]),
};
for (const [fault, edit] of Object.entries(BROKEN_HOOKS)) {
  test(`a hook that is ${fault} is found and mended`, async () => {
    using project = await enabled();
    editJson(project, SHARED, edit);
    await assertRepairs(project, new RegExp(`Stop is ${fault}`));
  });
}

for (const [agent, path] of [
  ['claude-code', '.claude'],
  ['copilot', '.github'],
  ['opencode', '.opencode'],
]) {
  test(`hooks of ${agent} that were wiped are put back, unless it is disabled`, async () => {
    using project = await enabled(agent);
    const files = filesUnder(project.path(path));
    rmSync(project.path(path), { recursive: true });
    await assertRepairs(project, ...Object.keys(files).map(() => /hooks are gone, though they were never disabled/));
    assert.equal(filesUnder(project.path(path)), files);

    rmSync(project.path(path), { recursive: true });
    await disable(project);
    assert.match((await problems(project)).join(), /^no agent has libra's hooks/);
  });
}

test('lost trust and a switched-off hook in Codex are found and mended', async () => {
  using project = await enabled('codex');
  const config = project.read(CONFIG);
  project.write(CONFIG, config.replace('sha256:', 'sha256:0').replace(/:stop:0:0"\]\n/, '$&enabled = false\n'));
  await assertRepairs(project, /SessionStart is not trusted/, /Stop has `enabled = false`/);
});

test('a leftover hook of a retired agent is removed', async () => {
  using project = await enabled();
  project.write('.gemini/settings.json', JSON.stringify({ hooks: { AfterAgent: [group('libra hooks gemini stop')] } }));
  await assertRepairs(project, /is left over/);
});

test('what the user switched off or broke is named with its fix, and left as it is', async () => {
  using project = await enabled();
  editJson(project, LOCAL, (settings) => (settings.disableAllHooks = true));
  project.write('.libra.json', '{');
  const found = await problems(project, { repair: true });
  assert.match(found.join('\n'), /\.libra\.json: it is not valid JSON.*Mend or remove the file/);
  assert.match(found.join('\n'), /"disableAllHooks" is true.*Remove that setting/);
  assert.match(project.read(LOCAL), 'disableAllHooks');
});

test('with no agent enabled, doctor says that nothing is recorded', async () => {
  using project = machine();
  assert.match((await problems(project, { repair: true })).join(), /nothing is recorded.*libra enable/);
});

test('a libra that the hook cannot find is found, and the launcher mends it', async () => {
  using project = machine();
  await enable(project, ['antigravity']);
  rmSync(project.path('../bin/libra'));
  rmSync(project.path('.git/libra/bin/libra'));
  await assertRepairs(project, /launcher is missing/, /does not (?:find|reach) libra/);
});

test('a launcher that cannot start libra is found, though the libra on PATH works', async () => {
  using project = machine();
  await enable(project, ['antigravity'], { self: ['/bin/false', LIBRA] });
  assert.match((await problems(project)).join(), /the launcher, .* does not find libra.*libra enable/);
});

test('another program called libra is found out', async () => {
  using project = await enabled();
  writeScript(project, '../bin/libra', 'echo "unknown command" >&2');
  assert.match((await problems(project)).join(), /does not reach libra: unknown command.*command -v libra/);
});

test('a command that a checkout has altered is reported and never run', async () => {
  using project = await enabled();
  const altered = group('command -v libra && touch ran; libra hooks claude stop');
  editJson(project, SHARED, ({ hooks }) => (hooks.Stop = [altered]));
  await assertRepairs(project, /Stop is (?:out of date|missing)/);
  assert.not(existsSync(project.path('ran')));
});

test('a remote that would send or prune traces is found, and the fix that it gives works', async () => {
  using project = await enabled();
  await new ClaudeSession(project).prompt('One');
  project.git('init', '--quiet', '--bare', '../remote.git');
  project.git('remote', 'add', '--mirror=push', 'backup', '../remote.git');
  project.git('remote', 'add', '--mirror=fetch', 'wide', '../remote.git');
  project.git('config', 'remote.wide.push', 'refs/*:refs/*');
  const found = await problems(project);
  assert.match(found.join('\n'), /backup is a mirror.*\n.*--prune wide` would delete.*\n.*push wide` would send/);

  for (const problem of found) project.git(.../Run `git (.*?)`/.exec(problem)[1].replaceAll("'", '').split(' '));
  assert.equal(await problems(project), []);
  project.git('push', '--quiet', 'wide');
  project.git('fetch', '--quiet', '--prune', '--update-head-ok', 'wide');
  assert.not.match(project.git('ls-remote', 'wide'), 'libra');
  assert.match(project.git('for-each-ref'), 'refs/libra/traces');
});

test('a stuck journal is sealed, while a turn under way is no problem', async () => {
  using project = await enabled();
  const [stuck, running] = [new ClaudeSession(project), new ClaudeSession(project)];
  await earlier(5, async () => {
    journal(project, 'claude', 'prompt', stuck.payload({ prompt: 'One' }));
    journal(project, 'claude', 'tool-use', running.payload({ tool_name: 'Bash' }));
  });
  await assertRepairs(project, new RegExp(`${stuck.id} has 1 event that no sealer has stored`));
  assert.match(project.git('for-each-ref'), stuck.id);
});

test('a failure stands until it is repaired, and a repair that fails again says so', async () => {
  using project = await enabled();
  const session = new ClaudeSession(project);
  journal(project, 'claude', 'tool-use', session.payload({ tool_name: 'Bash' }));
  logFailure(project.repository, { agent: 'claude-code', id: session.id }, 'seal', new Error('no space left'));
  project.write('.git/refs/libra/traces/claude-code', 'in the way');
  assert.match((await problems(project, { repair: true })).join(), /sealing session .* failed at .*ENOTDIR/);
  rmSync(project.path('.git/refs/libra/traces/claude-code'));
  await assertRepairs(project, /sealing session .* failed/);
  assert.match(project.git('for-each-ref'), session.id);
});

test('a session that ran unrecorded is imported', async () => {
  using project = await enabled();
  age(project.path('.git/libra/bin/libra'), 1);
  const session = new ClaudeSession(project);
  session.append(session.line('user', 'Unseen'));
  await assertRepairs(project, /1 session ran here unrecorded/);
  assert.is((await session.read()).summary.title, 'Unseen');
});

test('a session that ran while libra was disabled is no problem, and no repair imports it', async () => {
  using project = await enabled();
  await earlier(5, () => new ClaudeSession(project).hook('session-start', {}));
  const session = new ClaudeSession(project);
  session.append(session.line('user', 'Private'));
  age(session.transcript, 2);
  assert.equal(await problems(project, { repair: true }), []);
  assert.not.match(project.git('for-each-ref'), session.id);
});

test("a killed libra's lock of packed-refs is removed", async () => {
  using project = await enabled();
  project.write('.git/packed-refs.lock', '');
  chmodSync(project.path('.git/packed-refs.lock'), 0o400);
  age(project.path('.git/packed-refs.lock'), 1);
  await assertRepairs(project, /left packed-refs\.lock/);
});

test.run();
