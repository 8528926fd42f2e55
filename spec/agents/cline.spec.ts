import { rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ofKind, readSession, seal } from '../support/capture.ts';
import { relocated } from '../support/recordings.ts';
import { sandbox } from '../support/sandbox.ts';
import { textsOf } from '../support/texts.ts';
import { play, playCalls, sessionFolder } from './cases/cline.ts';

async function enabled() {
  const project = sandbox();
  await project.json('enable', '--agent', 'cline');
  return project;
}

async function sealed(project, id) {
  await seal(project, 'cline', id);
  return readSession(project, id);
}

test("a subagent's work and tokens are part of its session", async () => {
  using project = await enabled();
  const id = await play(project, { run: 'run-interactive' });
  project.write(
    `${sessionFolder(project, id)}/agent.messages.json`,
    relocated(project, 'cline/run-interactive.subagent.messages.json'),
  );
  const session = await sealed(project, id);

  const { turns, tool_calls, tokens } = session.summary;
  assert.equal([turns, tool_calls, tokens.output, textsOf(session, 'notice')], [2, 3, 120, ['Count the lines']]);
  assert.is(ofKind(session.events, 'stop').length, 2);
});

test("an unattended run ends in its summary, and Cline's reminder is no prompt", async () => {
  using project = await enabled();
  const session = await sealed(project, await play(project, { run: 'run-yolo' }));
  assert.equal(
    [textsOf(session, 'prompt'), textsOf(session, 'reply')],
    [['Add a greeting file'], ['Said hi to everybody.']],
  );
});

test('a prompt is stored as it was typed, without its wrappers', async () => {
  using project = await enabled();
  const wrapped =
    '<mode_notice>The user switched.</mode_notice><user_command slash=\\"review\\">the diff</user_command>';
  const edit = (text) => text.replace('>Add a greeting file<', `>${wrapped}<`);
  assert.equal(textsOf(await sealed(project, await play(project, { edit })), 'prompt'), ['/review the diff']);
});

test('a name that a person gave is the title', async () => {
  using project = await enabled();
  const edit = (text) => text.replace('"title":"Add a greeting file"', '"title":"Greetings"');
  assert.is((await sealed(project, await play(project, { edit }))).summary.title, 'Greetings');
});

test('each command of one call has its own guard and exit code', async () => {
  using project = await enabled();
  const input = { commands: ['cat .env', { command: 'grep', args: ['a b', 'README.md'] }] };
  const output = [
    { result: 'NOTE=private text', success: true },
    { result: 'none', error: 'Command exited with code 1', success: false },
  ];
  const { events } = await sealed(project, playCalls(project, [{ id: 'a', name: 'run_commands', input, output }]));
  assert.equal(
    events
      .toSorted((a, b) => a.tool.id.localeCompare(b.tool.id))
      .map(({ tool, guard }) => [tool.input.commands[0], guard, tool.exit_code]),
    [
      ['cat .env', 'credential-file', undefined],
      ["grep 'a b' README.md", undefined, 1],
    ],
  );
});

test('doctor notices one missing script, and enable brings it back', async () => {
  using project = await enabled();
  rmSync(project.path('.cline/hooks/TaskComplete.mjs'));
  assert.match((await project.libra(['doctor'])).stdout, 'TaskComplete.mjs');
  await project.json('enable', '--agent', 'cline');
  assert.is((await project.libra(['doctor', '-q'])).status, 0);
});

test.run();
