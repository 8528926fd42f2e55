import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sandbox } from '../support/sandbox.ts';
import { drive } from './drivers/drive.ts';

for (const driver of ['claude', 'codex', 'copilot']) {
  test(`a session that the real ${driver} ran before libra was there is imported and found`, async () => {
    using project = sandbox();
    const steps = [{ write: 'greeting.txt', content: 'hello there\n' }, { say: 'Wrote the salutation.' }];
    await drive(driver, project, { prompt: 'Greet', steps });

    const { imported, failed } = await project.json('agent', 'import');

    assert.equal([imported, failed], [1, []]);
    const { matches } = await project.json('agent', 'search', 'SALUTATION', '--file', 'greeting.txt');
    assert.equal(
      matches.map(({ kind, turn }) => [kind, turn]),
      [['reply', 1]],
    );
  });
}

test.run();
