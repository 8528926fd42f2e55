import { mkdirSync, readdirSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ClaudeSession, USAGE } from '../support/claude-session.ts';
import { eventually, sandbox } from '../support/sandbox.ts';

/** Another repository beside the project, with the same home. */
function sibling(project, name) {
  const other = project.at(`../${name}`);
  mkdirSync(other.dir);
  other.git('init', '--quiet');
  return other;
}

/** Records a session, and runs a command there, by which libra comes to know the repository. */
async function record(project, prompt, reply) {
  const session = await new ClaudeSession(project).play(prompt, undefined, reply);
  await project.json('session', 'list');
  return session;
}

const everywhere = (project, ...args) => project.at(project.home).json(...args, '--all-repos');

test('every known repository is read from any folder, and each row names its own', async () => {
  using api = sandbox();
  const web = sibling(api, 'web');
  const first = await record(api, 'Sign the webhooks', 'They are signed with HMAC.');
  const second = await record(web, 'Show failed webhooks in the table');

  const { sessions, total } = await everywhere(api, 'session', 'list');
  assert.equal(
    sessions.map(({ id, repository }) => [id, repository]),
    [
      [second.id, web.dir],
      [first.id, api.dir],
    ],
  );
  assert.is(total, 2);
  const { matches } = await everywhere(api, 'search', 'how are webhooks signed');
  assert.equal(
    matches.map(({ repository }) => repository),
    [api.dir, web.dir],
  );
  const exact = await everywhere(api, 'search', '--exact', 'webhooks', '--limit', '1');
  assert.equal([exact.matches.map(({ repository }) => repository), exact.truncated], [[web.dir], true]);
  const { groups, totals } = await everywhere(api, 'stats');
  assert.equal(
    groups.map(({ repository, turns }) => [repository, turns]),
    [
      [api.dir, 1],
      [web.dir, 1],
    ],
  );
  const report = await everywhere(api, 'report', '-o', api.path('report.html'));
  assert.equal(report.totals, totals);
  assert.match(api.read('report.html'), 'Show failed webhooks');

  const { stderr } = await web.libra(['search', '--all-repos', 'HMAC']);
  assert.match(stderr, `libra -C ${api.dir} session show ${first.id.slice(0, 8)} --turn 1`);
});

test('a word weighs by how rare it is in all repositories, not in each', async () => {
  using api = sandbox();
  const web = sibling(api, 'web');
  for (const part of ['parser', 'router', 'logger', 'loader']) await record(api, `Tidy the ${part}`);
  for (const part of ['menu', 'form', 'page', 'list']) await record(web, `Speed up the cache of the ${part}`);
  await record(api, 'Add a cache');
  const wanted = await record(sibling(api, 'billing'), 'Retry the invoices');

  const { sessions } = await everywhere(api, 'search', 'cache invoices');
  assert.is(sessions[0].id, wanted.id);
});

test('a session that two clones hold counts once, as far as either has it', async () => {
  using project = sandbox();
  const session = await record(project, 'Rename the queue');
  const clone = sibling(project, 'clone');
  clone.git('fetch', '--quiet', project.dir, 'refs/libra/*:refs/libra/*');
  await clone.json('session', 'list');
  assert.equal((await everywhere(project, 'stats')).totals, (await project.json('stats')).totals);

  await session.play('Rename the queue again', (turn) => turn.write('queue.js', 'export {};\n'));
  const { sessions, total } = await everywhere(project, 'session', 'list');
  assert.equal([total, sessions.map(({ turns, repository }) => [turns, repository])], [1, [[2, project.dir]]]);
  const { totals } = await everywhere(project, 'stats');
  assert.equal(totals, (await project.json('stats')).totals);
  assert.is(totals.tokens.output, 3 * USAGE.output_tokens);
  assert.is((await everywhere(project, 'search', 'queue')).sessions.length, 1);
  assert.is((await everywhere(project, 'search', 'queue', '--session', session.id.slice(0, 8))).matches.length, 2);
});

test('a repository that has moved or gone is reported and skipped, until it is used again or long gone', async () => {
  using project = sandbox();
  const [moved, gone] = [sibling(project, 'moved'), sibling(project, 'gone')];
  for (const one of [project, moved, gone]) await record(one, 'Begin');
  renameSync(moved.dir, project.path('../new'));
  rmSync(gone.dir, { recursive: true });
  const state = async () => {
    const { total, problems } = await everywhere(project, 'session', 'list');
    return [total, ...problems.map((problem) => problem.split(' has moved or is gone')[0]).sort()];
  };

  assert.equal(await state(), [1, gone.dir, moved.dir]);
  await project.json('-C', '../new', 'status');
  assert.equal(await state(), [2, gone.dir]);
  const known = join(project.home, '.config/libra/repositories');
  for (const name of readdirSync(known)) utimesSync(join(known, name), 0, 0);
  assert.equal(await state(), [2, gone.dir]);
  assert.equal(await state(), [2]);
});

test('when the only repository has moved, a list does not say that nothing was ever recorded', async () => {
  using project = sandbox();
  const moved = sibling(project, 'moved');
  await record(moved, 'Begin');
  renameSync(moved.dir, project.path('../new'));

  const { stdout, stderr } = await project.at('..').libra(['session', 'list', '--all-repos']);

  assert.not.match(stdout + stderr, 'No sessions yet');
  assert.match(stderr, 'has moved or is gone');
});

test('a repository is known once a hook has recorded in it, and a worktree counts as its repository', async () => {
  using project = sandbox();
  project.git('worktree', 'add', '--quiet', '../linked');
  await new ClaudeSession(project.at('../linked'), { built: true }).play('Work in the worktree');

  const [found] = await eventually(async () => {
    const { sessions } = await everywhere(project, 'session', 'list');
    return sessions.length > 0 && sessions;
  });
  assert.is(found.repository, project.dir);
});

test('-C works as in git: anywhere on the line, each from the one before, and for the paths that follow', async () => {
  using project = sandbox();
  await new ClaudeSession(project).play('Add the app', (turn) => turn.write('src/app.js', 'export {};\n'));
  const outside = project.at(project.home);

  assert.is(
    (await outside.json('-C', project.dir, '-C', '', 'session', 'list', '-C', 'src', '--file', 'app.js')).total,
    1,
  );
  await outside.json('report', '-C', project.dir, '-o', 'report.html');
  assert.match(project.read('report.html'), 'Add the app');
  assert.match((await outside.libra(['-C', 'nowhere', 'status'])).stderr, 'there is no such folder');
  assert.match((await outside.libra(['status', '-C'])).stderr, '-C needs a value');
});

test.run();
