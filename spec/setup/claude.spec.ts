import { existsSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import {
  disable,
  editJson,
  enable,
  faults,
  group,
  inspect,
  installClaude,
  LOCAL,
  machine,
  readJson,
  SHARED,
} from './support.ts';

const verbsIn = async (project, path) => {
  const hooks = (await inspect(project, 'claude')).hooks.filter(({ file }) => file === project.path(path));
  return Object.fromEntries(hooks.map(({ event, verb, async }) => [event, async ? `${verb} &` : verb]));
};
const OLD = {
  SessionStart: 'session-start',
  UserPromptSubmit: 'prompt',
  PreToolUse: 'tool-use &',
  PostToolUse: 'tool-use &',
  PreCompact: 'compaction',
  SubagentStop: 'subagent-end',
  Stop: 'stop',
  SessionEnd: 'session-end',
};
const IN_2_1_50 = { ...OLD, SubagentStart: 'subagent-start', PostToolUseFailure: 'tool-use &' };
const ALL = { ...IN_2_1_50, StopFailure: 'stop', Interrupt: 'stop', PostModelSwitch: 'model-update' };

test('the committed file has old events only, and the local one follows the installed version', async () => {
  using project = machine();
  for (const [version, events] of [
    ['2.1.358', ALL],
    ['2.1.50', IN_2_1_50],
    ['1.0.99', OLD],
    ['10.0.0', ALL],
  ]) {
    installClaude(project, version);
    await enable(project, ['claude']);
    assert.equal(await verbsIn(project, SHARED), OLD);
    assert.equal(await verbsIn(project, LOCAL), events, version);
  }
  assert.equal(readJson(project, LOCAL).hooks.Stop, readJson(project, SHARED).hooks.Stop);
  assert.is(project.git('status', '--porcelain', '--untracked-files=all'), `?? ${SHARED}`);
});

test('a version that cannot be read neither adds nor takes away newer events', async () => {
  using project = machine();
  await enable(project, ['claude']);
  assert.equal(await verbsIn(project, LOCAL), OLD);
  installClaude(project, '2.1.358');
  await enable(project, ['claude']);
  installClaude(project, 'broken');
  assert.equal((await enable(project, ['claude'])).files, []);
});

test('a local file that is committed gets no newer events', async () => {
  using project = machine();
  installClaude(project, '2.1.358');
  project.write(LOCAL, '{}');
  project.commit();
  await enable(project, ['claude']);
  assert.equal(await verbsIn(project, LOCAL), OLD);
});

test('--local leaves nothing to commit', async () => {
  using project = machine();
  await enable(project, ['claude'], { local: true });
  assert.is(project.git('status', '--porcelain'), '');
  const { enabled, local, findings } = await inspect(project, 'claude');
  assert.equal({ enabled, local, findings }, { enabled: true, local: true, findings: [] });
});

test("private settings added to libra's local file stay out of git after disable", async () => {
  using project = machine();
  await enable(project, ['claude']);
  editJson(project, LOCAL, (settings) => (settings.env = { KEY: 'private' }));
  await disable(project);
  assert.equal(readJson(project, LOCAL), { env: { KEY: 'private' } });
  assert.is(project.git('status', '--porcelain'), '');
});

test('disabling one work tree leaves another its ignore rule and launcher', async () => {
  using project = machine();
  project.git('worktree', 'add', '--quiet', '../linked');
  const linked = project.at('../linked');
  for (const tree of [project, linked]) await enable(tree, ['claude'], { local: true });
  await disable(project);
  assert.is(linked.git('status', '--porcelain'), '');
  assert.equal(await faults(linked, 'claude'), []);
  await disable(linked);
  assert.not(existsSync(project.path('.git/info/exclude')));
});

test("a teammate's clone lacks the local hooks and the launcher until enable", async () => {
  using project = machine();
  await enable(project, ['claude']);
  project.commit();
  project.git('clone', '--quiet', '.', '../clone');
  const clone = project.at('../clone');
  assert.equal(await faults(clone, 'claude'), ['missing', 'missing']);
  await enable(clone, ['claude']);
  assert.equal(await faults(clone, 'claude'), []);
  assert.is(clone.git('status', '--porcelain'), '');
});

const DAMAGE = [
  ['missing', (hooks) => delete hooks.Stop],
  ['stale', (hooks) => (hooks.Stop = [group('/opt/bin/libra hooks claude stop')])],
  ['stale', (hooks) => (hooks.PostToolUse[0].matcher = 'Bash')],
  ['stale', (hooks) => delete hooks.PreToolUse[0].hooks[0].async],
  ['flat-form', (hooks) => (hooks.PreToolUse = [{ command: 'libra hooks claude tool-use' }])],
  ['duplicate', (hooks) => hooks.Stop.unshift(group('npx libra hooks claude stop || true'))],
];

test('damage is found, and enable mends it', async () => {
  using project = machine();
  await enable(project, ['claude']);
  const whole = readJson(project, SHARED);
  for (const [kind, damage] of DAMAGE) {
    editJson(project, SHARED, ({ hooks }) => damage(hooks));
    assert.equal(await faults(project, 'claude'), [kind]);
    assert.equal((await enable(project, ['claude'])).warnings, []);
    assert.equal(readJson(project, SHARED), whole);
  }
});

test("the user's own choices are reported and left alone", async () => {
  using project = machine();
  const wrapper = group('notify && libra hooks claude stop');
  project.write(SHARED, JSON.stringify({ hooks: { PreToolUse: [{ command: 'lint' }], Stop: [wrapper] } }));
  project.write(
    '../home/.claude/settings.json',
    JSON.stringify({ disableAllHooks: true, hooks: { Stop: [group('libra hooks claude stop')] } }),
  );
  const original = project.read(SHARED);

  const { warnings } = await enable(project, ['claude']);

  assert.equal(
    warnings.map(({ kind }) => kind),
    ['disabled', 'disabled', 'duplicate'],
  );
  assert.ok(warnings.every(({ remedy }) => remedy));
  await disable(project);
  assert.is(project.read(SHARED), original);
});

test('a file that cannot be parsed is a finding, and its hooks keep their launcher', async () => {
  using project = machine();
  await enable(project, ['claude', 'codex']);
  project.write(SHARED, `${project.read(SHARED)},`);
  await disable(project, ['codex']);
  assert.ok(existsSync(project.path('.git/libra/bin/libra')));
  assert.equal(await faults(project, 'claude'), ['unparseable']);
});

test.run();
