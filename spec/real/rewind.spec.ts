import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { treeOf } from '../support/checkpoints.ts';
import { sandbox } from '../support/sandbox.ts';
import { drive } from './drivers/drive.ts';

/** An agent may add files of its own that ignore themselves, and a rewind leaves those. */
function visible(project) {
  const tree = treeOf(project.dir);
  for (const path of project.git('ls-files', '--others', '--ignored', '--exclude-standard').split('\n'))
    delete tree[path];
  return tree;
}

for (const [driver, name] of [
  ['claude', 'claude-code'],
  ['codex', 'codex'],
  ['copilot', 'copilot'],
  ['opencode', 'opencode'],
]) {
  test(`a turn of the real ${name} is taken back, and the rewind undone`, async () => {
    using project = sandbox();
    project.write('old.txt', 'old\n');
    await project.json('agent', 'enable', '--agent', name);
    project.commit();
    project.write('README.md', 'hello\nnot committed\n');
    const before = visible(project);
    const steps = [
      { write: 'greeting.txt', content: 'hello\n' },
      { shell: 'echo by the shell >> README.md && mv old.txt run.sh && chmod +x run.sh' },
      { say: 'Done.' },
    ];

    // No model answers sooner than this.
    await drive(driver, project, { prompt: 'Tidy up', steps, thinkMs: 500 });

    const after = visible(project);
    const { checkpoints } = await project.json('agent', 'checkpoint', 'list');
    assert.equal(
      checkpoints.map(({ turn, title, files, inexact }) => ({ turn, title, files, inexact })),
      [{ turn: 1, title: 'Tidy up', files: ['README.md', 'greeting.txt', 'old.txt', 'run.sh'], inexact: [] }],
    );
    const { undo } = await project.json('agent', 'checkpoint', 'rewind', checkpoints[0].id, '--before', '--apply');
    assert.equal(visible(project), before);
    await project.json('agent', 'checkpoint', 'rewind', undo, '--apply');
    assert.equal(visible(project), after);
  });
}

test.run();
