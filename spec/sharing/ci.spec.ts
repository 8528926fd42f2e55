import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ClaudeSession } from '../support/claude-session.ts';
import { page } from '../support/manual.ts';
import { run } from '../support/sandbox.ts';
import { team } from './team.ts';

const [, RECIPE] = /^ +run: \|\n([^`]*)```/m.exec(page('docs/teams.md'));
const CODE = 'export const limit = (calls) => calls.slice(0, MOST_CALLS_A_MINUTE);\n';

for (const depth of [['--depth=1'], []]) {
  test(`the recipe for CI reviews a pull request in a detached, ${depth[0] ? 'shallow' : 'full'} clone`, async () => {
    using crew = team();
    const { a, remote } = crew;
    a.commit('Start');
    a.git('switch', '--quiet', '--create', 'limit');
    await new ClaudeSession(a).play('Add a rate limit', (session) => session.write('limit.js', CODE));
    a.commit('Limit the rate');
    a.write('NOTES.md', 'by hand\n');
    const HEAD = a.commit('Add notes');
    await a.json('agent', 'push', '--branch', 'limit');
    a.git('switch', '--quiet', 'main');
    a.write('other.js', 'other();\n');
    const BASE = a.commit('Other work');
    a.git('switch', '--quiet', '--detach');
    a.git('merge', '--quiet', '--no-edit', 'limit');
    a.git('push', '--quiet', 'origin', 'main', 'limit:refs/pull/1/head', 'HEAD:refs/pull/1/merge');

    const ci = crew.join('ci', `file://${remote.dir}`);
    ci.git('fetch', '--quiet', '--no-tags', ...depth, 'origin', 'refs/pull/1/merge:refs/remotes/pull/1/merge');
    ci.git('checkout', '--quiet', '--detach', 'refs/remotes/pull/1/merge');
    // A runner's git knows no user.
    const env = { ...ci.env, HOME: ci.path('..'), BASE, HEAD, GITHUB_STEP_SUMMARY: ci.path('../summary.md') };
    const { status, stderr } = await run('sh', ['-ec', RECIPE], { cwd: ci.dir, env });

    assert.is(status, 0, stderr);
    const summary = ci.read('../summary.md');
    for (const text of ['Add a rate limit', 'Limit the rate', 'Agents wrote 1 of 2 new lines'])
      assert.match(summary, text);
    assert.not.match(summary, 'Other work');
  });
}

test.run();
