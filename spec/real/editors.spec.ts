import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { cases } from '../agents/cases.ts';
import { seal } from '../support/capture.ts';
import { sandbox } from '../support/sandbox.ts';
import { drive } from './drivers/drive.ts';

for (const { agent, play } of cases.filter(({ agent }) => ['cline', 'cursor', 'vscode'].includes(agent.name))) {
  test(`a ${agent.name} session goes on in the real Claude Code and Codex`, async () => {
    using project = sandbox();
    await project.json('enable', '--agent', agent.name);
    const id = await play(project);
    await seal(project, agent.name, id);

    for (const [driver, name] of Object.entries({ claude: 'claude-code', codex: 'codex' })) {
      const { command } = await project.json('session', 'resume', id, '--agent', name);
      const { request } = await drive(driver, project, { prompt: 'Carry on' }, command.split(' ').slice(1));
      assert.match(JSON.stringify(request), /Add a greeting file.*cat hello\.txt.*oops.*Added hello\.txt.*Carry on/);
    }
  });
}

test.run();
