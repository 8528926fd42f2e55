// SHA-256 and reftable together, which Git 3.0 plans as its defaults.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { code, text } from '../attribution/support.ts';
import { SnapshotSession } from '../support/checkpoints.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertFsckClean, newerGit, testIf } from './support.ts';

const FORMATS = ['--object-format=sha256', '--ref-format=reftable'];

testIf(newerGit, 'a turn is recorded, blamed, pushed, pulled and rewound', async () => {
  using project = sandbox({ init: FORMATS, env: newerGit });
  const session = new SnapshotSession(project);
  const { id } = await session.checkpoint(() => session.write('app.js', text(code('one'))), 'Write the app');
  const prompts = async (clone) => (await clone.json('agent', 'blame', 'app.js')).lines.map(({ prompt }) => prompt);
  assert.equal(await prompts(project), Array(4).fill('Write the app'));
  project.commit();

  project.git('clone', '--quiet', '--bare', '--ref-format=reftable', '.', '../remote.git');
  project.git('clone', '--quiet', '--ref-format=reftable', '../remote.git', '../clone');
  const clone = project.at('../clone');
  await project.json('agent', 'push', '--remote', '../remote.git');
  await clone.json('agent', 'pull');
  assert.equal(await prompts(clone), Array(4).fill('Write the app'));
  assert.is((await clone.json('agent', 'why')).commits[0].agent_lines, 4);

  await project.json('agent', 'checkpoint', 'rewind', id, '--before', '--apply');
  assert.is(project.git('status', '--porcelain'), ' D app.js');
  for (const repository of [project, clone, project.at('../remote.git')]) assertFsckClean(repository);
});

test.run();
