import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sandbox } from '../support/sandbox.ts';
import { drive } from './drivers/drive.ts';

for (const [driver, name] of [
  ['claude', 'claude-code'],
  ['codex', 'codex'],
  ['copilot', 'copilot'],
  ['opencode', 'opencode'],
]) {
  test(`what the real ${name} writes with its tools and its shell leads to its prompt`, async () => {
    using project = sandbox();
    await project.json('agent', 'enable', '--agent', name);
    project.commit();
    const steps = [
      { write: 'greeting.txt', content: 'hello there\n' },
      { shell: 'sed -i s/hello/goodbye/ README.md' },
      { say: 'Done.' },
    ];

    await drive(driver, project, { prompt: 'Greet', steps, thinkMs: 500 });
    project.write('README.md', `${project.read('README.md')}by hand\n`);
    project.commit();

    const blame = async (path) =>
      (await project.json('agent', 'blame', path)).lines.map(({ agent, prompt, evidence }) => [
        agent,
        prompt,
        evidence,
      ]);
    assert.equal(await blame('greeting.txt'), [[name, 'Greet', 'edit']]);
    assert.equal(await blame('README.md'), [
      [name, 'Greet', 'turn'],
      [null, null, null],
    ]);
  });
}

test.run();
