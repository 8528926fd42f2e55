import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { agents } from '../../lib/agents/registry.ts';
import { assertRepairs, problems, withNode } from '../health/support.ts';
import { journal } from '../support/capture.ts';
import { addWorktree, cloneTo, fireHooks, fireInEach, USER_SETTINGS } from './scopes.ts';
import { CONFIG, editJson, HOOKS, installClaude, machine, SHARED, snapshot } from './support.ts';

const installers = await Promise.all(agents.map((agent) => agent.installer()));
const GLOBAL = agents.filter((_, index) => installers[index].user).map(({ name }) => name);

function workplace(options) {
  const project = withNode(machine(options));
  installClaude(project, '2.1.358');
  for (const folder of ['work', 'work-2', 'play']) mkdirSync(project.path('..', folder));
  return project;
}

const recordsCodex = (place) => journal(place, 'codex', 'stop', { session_id: 'one', cwd: place.dir }).recorded > 0;

test('enable --global records later clones and worktrees under its folders, and nothing else', async () => {
  using project = workplace();
  symlinkSync('work', project.path('../link'));
  const { folders } = await project.at('..').json('enable', '--global', 'link');
  assert.equal(folders, { 'claude-code': [project.path('../work')] });

  const [inside, beside] = [cloneTo(project, '../work/team/api'), cloneTo(project, '../work-2/api')];
  const worktrees = [addWorktree(inside, project.path('../play/fix')), addWorktree(project, '../work/visit')];

  assert.equal(await fireInEach(inside, ...worktrees, beside, project), [1, 1, 1, 0, 0]);
  assert.is(inside.git('status', '--porcelain', '--ignored'), '');
  assert.not(existsSync(beside.repository.libraDir));
});

test("a project's own hooks still record outside the folders, and only one hook does inside them", async () => {
  using project = workplace();
  await project.json('enable', 'claude-code');
  project.commit();
  await project.json('enable', '--global', '../work');
  const clone = cloneTo(project, '../work/api');

  assert.equal(await fireInEach(project, clone, clone, clone), [1, 1, 1, 1]);
  assert.is(await fireHooks(clone.at('.', { CLAUDE_CONFIG_DIR: project.path('../other-account') })), 1);
  assert.equal([...(await problems(project)), ...(await problems(clone))], []);
});

test('enabling again adds folders and never widens by itself, and disable takes some away', async () => {
  using project = workplace();
  const [work, play] = [project.path('../work'), project.path('../play')];
  const after = async (command, ...words) => (await project.json(command, '--global', ...words)).folders;

  assert.equal(await after('enable'), { 'claude-code': [] });
  assert.equal(await after('enable', work), { 'claude-code': [work] });
  assert.equal(await after('enable', play, work), { 'claude-code': [work, play] });
  assert.equal((await project.json('enable', '--global')).files, []);
  assert.equal(await after('enable', 'codex'), { 'claude-code': [work, play], codex: [work, play] });
  rmSync(work, { recursive: true });
  assert.equal(await after('disable', work), { 'claude-code': [play], codex: [play] });
  assert.equal(await after('disable', play), {});
  assert.not(existsSync(project.path(USER_SETTINGS)));
});

const SETTINGS = {
  'no files': () => {},
  'a BOM, CRLF, comments and a link into dotfiles': (project) => {
    project.write('../dotfiles/claude.json', '\ufeff{\r\n\t"model": "opus",\r\n\t"hooks": {}\r\n}\r\n');
    project.write('../home/.claude.json', '{"numStartups":3,"mcpServers":{"theirs":{"command":"x"}}}');
    project.write(CONFIG, '# mine\r\nmodel = "gpt-5.5"');
    project.write('../home/.config/opencode/opencode.json', '{\n  // mine\n  "theme": "dark"\n}\n');
    mkdirSync(project.path('../home/.claude'));
    symlinkSync('../../dotfiles/claude.json', project.path(USER_SETTINGS));
  },
  'folders that variables name': (project) => {
    for (const name of ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'COPILOT_HOME'])
      project.env[name] = project.path('..', name);
  },
};

for (const [name, prepare] of Object.entries(SETTINGS)) {
  test(`with ${name}, every agent passes doctor in a new clone, and disable --global gives back every byte`, async () => {
    using project = workplace();
    prepare(project);
    const original = snapshot(project);
    const outside = project.at('../play');

    const { warnings, mcp } = await outside.json('enable', '--global', '--mcp', ...GLOBAL);

    assert.equal(warnings, []);
    assert.ok(['claude-code', 'codex', 'copilot', 'opencode', 'antigravity'].every((agent) => mcp.includes(agent)));
    assert.equal((await outside.json('enable', '--global')).files, []);
    assert.equal(await problems(project), []);
    assert.is(await fireHooks(project), 1);
    await outside.json('disable', '--global');
    rmSync(project.repository.libraDir, { recursive: true });
    assert.equal(snapshot(project), original);
  });
}

test('Codex keeps its hooks and its server for whichever of a clone and the user still wants them', async () => {
  using project = workplace();
  const clone = cloneTo(project, '../work/api');
  const original = snapshot({ root: project.home });
  await project.json('enable', '--mcp', 'codex');
  await project.json('enable', '--global', '--mcp', 'codex', '../work');

  await project.json('disable', '--global');
  assert.equal([project, clone].map(recordsCodex), [true, false]);
  assert.equal(await problems(project), []);

  await project.json('enable', '--global', '--mcp', 'codex', '../work');
  await project.json('disable');
  assert.equal([project, clone].map(recordsCodex), [false, true]);
  assert.equal(await problems(clone), []);

  await project.json('disable', '--global');
  assert.equal(snapshot({ root: project.home }), original);
});

test('a home folder that is a repository is not recorded, and its commands leave the user-wide hooks alone', async () => {
  using project = workplace();
  const home = project.at('../home');
  home.git('init', '--quiet');
  home.write('notes/today.md', '');
  await home.json('enable', '--global');

  assert.equal(await fireInEach(home, home.at('notes'), cloneTo(project, '../home/src/api')), [0, 0, 1]);
  assert.match((await home.at('notes').libra(['enable'])).stderr, /holds your home folder[^]*enable --global/);
  const hooks = project.read(USER_SETTINGS);
  await home.json('enable', 'claude-code');
  await home.json('disable');
  assert.is(project.read(USER_SETTINGS), hooks);
});

test('user-wide hooks find libra through their own launcher, and record nothing where they were only copied', async () => {
  using project = workplace();
  await project.json('enable', '--global');
  assert.is(await fireHooks(project.at('.', { XDG_CONFIG_HOME: project.path('../another-machine') })), 0);
  for (const program of ['libra', 'node']) rmSync(project.path('../bin', program));
  assert.is(await fireHooks(project), 1);
});

test('status, list and doctor know a clone that only user-wide hooks record, and the repair stays out of it', async () => {
  using project = workplace();
  await project.json('enable', '--global', 'claude-code', 'codex', '../work');
  const clone = cloneTo(project, '../work/api');

  assert.match((await clone.libra(['status'])).stdout, /^Claude Code: enabled.*\n +hooks +in place, user-wide\n/);
  assert.equal((await clone.json('status')).agents[1].scopes, ['user']);
  assert.not((await project.json('status')).agents.some(({ enabled }) => enabled));
  assert.equal((await project.json('list')).agents[0].global, [project.path('../work')]);

  editJson(project, USER_SETTINGS, ({ hooks }) => delete hooks.Stop);
  rmSync(project.path(HOOKS));
  await assertRepairs(clone, /settings.json: libra's hook for Stop is missing/, /hooks.json: .* is missing/);
  assert.is(clone.git('status', '--porcelain', '--ignored'), '');
  assert.is(await fireHooks(project), 0);

  clone.write(SHARED, '{"disableAllHooks": true}');
  assert.match((await problems(clone)).join(), 'disableAllHooks');
});

test('what cannot be done is refused with a next step, and nothing changes', async () => {
  using project = workplace();
  project.write(USER_SETTINGS, '{ /* mine */ }');
  const original = snapshot(project);
  const refusals = [
    [['enable', '--global', '../nowhere'], /"..\/nowhere" is not a folder\nhint: /],
    [['enable', '--global', 'README.md'], /is not a folder/],
    [['enable', '--global', '--local'], /--local and --global contradict/],
    [['enable', '--global', 'codex', 'claude-code'], /cannot parse .*settings.json/],
    [['disable', '--global', '../work'], /was given\nhint: .*disable --local/],
  ];
  for (const [args, words] of refusals) assert.match((await project.libra(args)).stderr, words);
  assert.is((await project.libra(['disable', '--global'])).stdout, 'Nothing user-wide to disable.\n');
  assert.equal(snapshot(project), original);
});

test('disable --global names a file that the agent reads only with a variable that is not set now', async () => {
  using project = workplace();
  await project.at('.', { CLAUDE_CONFIG_DIR: project.path('../account') }).json('enable', '--global');
  assert.match((await project.json('disable', '--global')).notes.join(), project.path('../account/settings.json'));
});

test.run();
