import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sandbox } from '../support/sandbox.ts';
import { authors, code, existing, shifted, text, turn, why } from './support.ts';

const MIXED = text(code('agent'), code('person'));
const sessionsOf = ({ sessions }) => sessions.map(({ id, lines }) => [id, lines]);

/** On a branch, an agent writes one function and a person adds another. */
async function feature(project) {
  project.git('switch', '--quiet', '--create', 'feature');
  await turn(project, 'A', (session) => session.write('app.js', text(code('agent'))));
  project.write('app.js', MIXED);
  return project.commit('Add both');
}

test('lines lead to their session after an amend, a rebase and a cherry-pick, and human lines to none', async () => {
  using project = sandbox();
  const seen = new Set([await feature(project)]);
  const check = async () => {
    const report = await why(project);
    assert.not(seen.has(report.commit));
    seen.add(report.commit);
    assert.is(await authors(project, 'app.js'), 'AAAA....');
    assert.equal([sessionsOf(report), report.agent_share], [[['A', 4]], 0.5]);
  };

  shifted(project, 1).git('commit', '--quiet', '--amend', '--message', 'Reworded');
  await check();
  project.git('switch', '--quiet', 'main');
  project.write('other.txt', 'upstream\n');
  shifted(project, 100).commit('Upstream');
  shifted(project, 101).git('rebase', '--quiet', 'main', 'feature');
  await check();
  project.git('switch', '--quiet', '--create', 'release', 'main~');
  shifted(project, 200).git('cherry-pick', 'feature');
  await check();
});

test('lines lead to their session after a squash in a clone without libra, once the branch is gone', async () => {
  using project = sandbox();
  await feature(project);
  await turn(project, 'B', (session) => session.write('limit.txt', '10\n'));
  project.commit('Add a limit');
  project.git('switch', '--quiet', 'main');
  project.git('clone', '--quiet', '.', '../forge');
  const forge = shifted(project, 24 * 7).at('../forge');
  forge.git('merge', '--quiet', '--squash', 'origin/feature');
  forge.commit('Squashed');
  project.git('pull', '--quiet', '--ff-only', '../forge', 'main');
  project.git('branch', '--quiet', '-D', 'feature');
  project.git('reflog', 'expire', '--expire=now', '--all');
  project.git('gc', '--quiet', '--prune=now');

  assert.is(await authors(project, 'app.js'), 'AAAA....');
  assert.equal(sessionsOf(await why(project)), [
    ['A', 4],
    ['B', 1],
  ]);
});

test('a file that is renamed, before or after its commit, keeps its sessions', async () => {
  using project = sandbox();
  await turn(project, 'A', (session) => session.write('draft.js', text(code('agent'))));
  project.git('add', 'draft.js');
  project.git('mv', 'draft.js', 'app.js');
  project.write('app.js', MIXED);
  project.commit();
  assert.is(await authors(project, 'app.js'), 'AAAA....');

  project.git('mv', 'app.js', 'naïve "name".js');
  assert.is(await authors(project, 'naïve "name".js'), 'AAAA....');
  shifted(project, 100).commit();
  assert.is(await authors(project, 'naïve "name".js'), 'AAAA....');
});

test('reformatting changes no author, in the same commit or much later', async () => {
  const format = (source) =>
    `\ufeff${source}`
      .replaceAll("'", '"')
      .replaceAll(';', '')
      .replaceAll('  ', '\t')
      .replaceAll(/transform\((.*), (.*)\)/g, 'transform(\n\t\t$1,\n\t\t$2,\n\t)')
      .replaceAll('\n', '\r\n');
  for (const isLater of [false, true]) {
    using project = sandbox();
    await turn(project, 'A', (session) => session.write('app.js', text(code('agent'))));
    project.write('app.js', MIXED);
    if (isLater) project.commit();
    project.write('app.js', format(MIXED));
    shifted(project, 100).commit();
    assert.is(await authors(project, 'app.js'), 'AAAAAAA.......');
  }
});

test("a person's move of an agent's code keeps its session, and a person's copy gets none", async () => {
  using project = sandbox();
  existing(project, { 'b.js': text(code('one')), 'c.js': text(code('two')) });
  await turn(project, 'A', (session) => session.write('a.js', text(code('stays'), code('travelling'))));
  project.commit();
  project.write('a.js', text(code('stays'), code('stays')));
  project.write('b.js', text(code('travelling'), code('one')));
  project.write('c.js', text(code('stays'), code('two')));
  shifted(project, 100).commit();

  assert.is(await authors(project, 'b.js'), 'AAAA....');
  assert.is(await authors(project, 'c.js'), '........');
  assert.is(await authors(project, 'a.js', ['1,7']), 'AAAA...');
  assert.is((await why(project)).agent_lines, 0);
});

test('a session cannot have written what was committed before it', async () => {
  using project = sandbox();
  existing(project, { 'app.js': text(code('person')) });
  await turn(project, 'A', (session) => session.write('app.js', text(code('person'), code('agent'))));
  project.commit();
  assert.is(await authors(project, 'app.js'), '....AAAA');
});

test('work that was thrown away weeks ago does not claim a common line', async () => {
  using project = sandbox();
  const common = "import { readFileSync, writeFileSync } from 'node:fs';";
  await turn(project, 'A', (session) => session.write('app.js', text(common, code('first'), code('second'))));
  project.git('clean', '--quiet', '--force');
  shifted(project, 100).commit();
  project.write('app.js', text(common, code('person')));
  shifted(project, 500).commit();
  assert.is(await authors(project, 'app.js'), '.....');
});

test.run();
