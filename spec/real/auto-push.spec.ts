import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { eventually, sandbox } from '../support/sandbox.ts';
import { drive } from './drivers/drive.ts';

for (const [driver, name] of [
  ['claude', 'claude-code'],
  ['codex', 'codex'],
]) {
  test(`a session of the real ${name} reaches a teammate with no push by hand`, async () => {
    using project = sandbox();
    using teammate = sandbox();
    using remote = sandbox({ commit: false, init: ['--bare'] });
    for (const clone of [project, teammate]) clone.git('remote', 'add', 'origin', remote.dir);
    await project.json('agent', 'enable', '--agent', name);
    await drive(driver, project, { prompt: 'From before' });
    await project.json('agent', 'push', '--auto', 'on', '--yes');

    await drive(driver, project, { prompt: 'Greet', steps: [{ write: 'a.txt', content: 'a\n' }, { say: 'Greeted.' }] });

    await eventually(async () => {
      await teammate.json('agent', 'pull');
      return (await teammate.json('agent', 'session', 'list')).sessions.some(({ state }) => state === 'ended');
    }, 'the automatic push');
    const { sessions } = await teammate.json('agent', 'session', 'list');
    assert.equal(
      sessions.map(({ agent, title, tool_calls }) => [agent, title, tool_calls]),
      [[name, 'Greet', 1]],
    );
    assert.match((await teammate.libra(['agent', 'session', 'show', 'last'])).stdout, 'Greeted.');
  });
}

test.run();
