import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { code, existing, shifted, text, turn } from '../attribution/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { OPUS_COST, prompt, session, stamped, store, usage } from './support.ts';

const comparisonOf = async (project, ...flags) =>
  (await project.json('report', '-o', '../report.html', ...flags)).comparison;

test('the report compares spend by branch and author with the period before', async () => {
  using project = sandbox();
  const work = (day, branch, author, calls) =>
    session(
      day,
      stamped([prompt('Work', { git: { branch, author } }), ...Array(calls).fill(usage())], `${day}T12:00Z`),
    );
  await store(
    project,
    work('2025-11-01', 'ancient', 'One', 9),
    work('2026-02-20', 'done', 'Two', 1),
    work('2026-03-01', 'main', 'One', 2),
    work('2026-03-02', 'main', 'One', 3),
    work('2026-03-31', 'fresh', 'Two', 4),
  );
  const calls = ({ cost_usd }) => Math.round(cost_usd / OPUS_COST);
  const brief = (groups) => groups.map((group) => `${group.key} ${calls(group.previous)} to ${calls(group)}`);

  const usual = await comparisonOf(project);
  assert.equal(
    [usual.previous_since, usual.since, usual.until].map((moment) => moment.slice(0, 10)),
    ['2026-01-31', '2026-03-02', '2026-04-01'],
  );
  assert.equal(brief(usual.branches), ['fresh 0 to 4', 'main 2 to 3', 'done 1 to 0']);
  assert.equal(brief(usual.authors), ['Two 1 to 4', 'One 2 to 3']);
  assert.match(project.read('../report.html'), /\+133% from \$0\.05.*Spend by branch.*Spend by author.*Cost per/s);

  const chosen = await comparisonOf(project, '--since', '2026-03-01', '--until', '2026-03-11');
  assert.equal(brief(chosen.branches), ['main 0 to 5', 'done 1 to 0']);
});

test("the report counts commits, and the agents' share of their lines", async () => {
  using project = sandbox({ commit: false });
  shifted(project, -36).commit('Long ago');
  existing(project, { 'own.js': text(code('own').slice(0, 1)) });
  await turn(project, 'a', (agent) => agent.write('made.js', text(code('made').slice(0, 3))));
  project.commit('Made');
  const counts = async (...flags) => {
    const found = await comparisonOf(project, '--since', '24h', ...flags);
    return [found.commits, found.previous_commits, found.agent_lines, found.added_lines];
  };
  assert.equal(await counts(), [2, 1, 3, 4]);
  assert.match(project.read('../report.html'), /Lines by agents<.dt><dd>75%/);
  assert.equal(await counts('--agent', 'codex'), [2, 1, 0, 4]);
  assert.equal(await counts('--author', 'nobody'), [0, 0, 0, 0]);
  assert.equal(await counts('--branch', 'gone'), [0, 0, 0, 0]);
});

test.run();
