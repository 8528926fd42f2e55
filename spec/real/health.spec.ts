import { delimiter } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sealersDone } from '../faults/support.ts';
import { CONFIG, editJson, LOCAL } from '../setup/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { AGENT_BIN, drive } from './drivers/drive.ts';

const AGENTS = [
  {
    driver: 'claude',
    name: 'claude-code',
    silence: (project) => editJson(project, LOCAL, (settings) => delete settings.hooks),
  },
  {
    driver: 'codex',
    name: 'codex',
    silence: (project) => project.write(CONFIG, project.read(CONFIG).replaceAll('sha256:', 'sha256:0')),
  },
];

for (const { driver, name, silence } of AGENTS) {
  test(`when ${name} stops running the hooks, status says so and doctor gets the session back`, async () => {
    using project = sandbox();
    project.env.PATH += delimiter + AGENT_BIN;
    const status = async () => (await project.json('agent', 'status')).agents.find((agent) => agent.name === name);
    const turn = async (prompt) => {
      await drive(driver, project, { prompt, steps: [{ shell: 'true' }, { say: 'Done.' }] });
      await sealersDone(project);
    };
    await project.json('agent', 'enable', '--local', '--agent', name);
    await turn('Recorded');
    const healthy = await status();
    assert.equal([healthy.state, healthy.missed], ['recording', []]);
    await project.json('agent', 'doctor');

    silence(project);
    await turn('Missed');
    const stopped = await status();
    assert.equal([stopped.state, stopped.missed.length], ['attention', 1]);
    assert.is((await project.libra(['agent', 'doctor'])).status, 1);

    await project.json('agent', 'doctor', '--repair');
    await turn('Recorded again');
    const { sessions } = await project.json('agent', 'session', 'list');
    assert.equal(
      sessions.map(({ title }) => title),
      ['Recorded again', 'Missed', 'Recorded'],
    );
  });
}

test.run();
