import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ofKind } from '../support/capture.ts';
import { eventually, sandbox } from '../support/sandbox.ts';
import { tokensOf } from './drivers/chat-completions.ts';
import { drive } from './drivers/drive.ts';

/** Waits, with no libra command, until git holds this reply. */
const sealed = (project, reply) =>
  eventually(() => project.git('log', '--patch', '--glob=refs/libra/traces/*', 'HEAD').includes(reply), reply);

/** The project's one session, once git holds this reply. */
async function recorded(project, reply) {
  await sealed(project, reply);
  const { sessions } = await project.json('session', 'list');
  assert.is(sessions.length, 1);
  return project.json('session', 'show', sessions[0].id);
}

const storyOf = (events) =>
  events
    .filter(({ kind }) => ['prompt', 'tool-use', 'reply', 'stop'].includes(kind))
    .map(({ kind, tool, text }) => tool?.name ?? text ?? kind);

test('two turns of the real Cline are one session, with checkpoints and blame, and import adds nothing', async () => {
  using project = sandbox();
  await project.json('enable', '--agent', 'cline');
  project.commit();
  const steps = [
    { write: 'greeting.txt', content: 'hello there\n' },
    { tool: 'run_commands', input: { commands: ['cat greeting.txt', 'echo oops >&2; exit 3'] } },
    { say: 'It is written.' },
  ];
  await drive('cline', project, { prompt: 'Write a greeting', steps, thinkMs: 1000 });
  const { id } = (await recorded(project, 'It is written.')).session;
  const more = [{ shell: 'seq 3 > numbers.txt' }, { say: 'They are counted.' }];
  await drive('cline', project, { prompt: 'Count to three', steps: more, resume: id, thinkMs: 1000 });

  const { session, events } = await recorded(project, 'They are counted.');
  assert.equal([session.title, session.model, session.tokens], ['Write a greeting', 'mock-model', tokensOf(5)]);
  assert.equal(storyOf(events), [
    ...['Write a greeting', 'editor', 'run_commands', 'run_commands', 'It is written.', 'stop'],
    ...['Count to three', 'run_commands', 'They are counted.', 'stop'],
  ]);
  const [, shown, failed] = ofKind(events, 'tool-use');
  assert.equal([shown.tool.output, shown.tool.failed, failed.tool.exit_code], ['hello there\n', undefined, 3]);
  const { checkpoints } = await project.json('checkpoint', 'list');
  assert.equal(checkpoints.flatMap(({ files }) => files).sort(), ['greeting.txt', 'numbers.txt']);
  project.commit();
  assert.match(JSON.stringify(await project.json('blame', 'greeting.txt')), id);

  await project.json('import');
  assert.equal(storyOf((await project.json('session', 'show', id)).events), storyOf(events));
  assert.is((await project.libra(['doctor', '-q'])).status, 0);
});

test('a run with a subagent is recorded by the hooks of `enable --global`', async () => {
  using project = sandbox();
  await project.json('enable', '--global', '--agent', 'cline');
  project.write('.env', 'NOTE=private text\n');
  const steps = [
    { tool: 'spawn_agent', input: { systemPrompt: 'You read.', task: 'Read both' } },
    {
      tool: 'read_files',
      input: { files: JSON.stringify(['.env', 'README.md'].map((name) => ({ path: project.path(name) }))) },
    },
    { say: 'Both are read.' },
    { say: 'One says hello.' },
  ];
  await drive('cline', project, { prompt: 'Look around', steps });

  const { session, events } = await recorded(project, 'One says hello.');
  assert.equal([session.turns, session.tokens], [1, tokensOf(4)]);
  assert.equal(
    ofKind(events, 'tool-use').map(({ subagent, files, guard }) => [Boolean(subagent), files, guard]),
    [
      [false, undefined, undefined],
      [true, ['.env'], 'credential-file'],
      [true, ['README.md'], undefined],
    ],
  );
  assert.not.match(project.git('log', '--patch', '--glob=refs/libra/traces/*'), 'private text');
});

test('a fork names its origin and its copy counts once, with the hooks of `enable --local`', async () => {
  using project = sandbox();
  await project.json('enable', '--local', '--agent', 'cline');
  await drive('cline', project, { prompt: 'Look around', steps: [{ shell: 'ls' }, { say: 'Looked.' }] });
  const { id } = (await recorded(project, 'Looked.')).session;
  await drive('cline', project, { prompt: 'Try another way', steps: [{ say: 'Tried.' }], resume: id, forks: true });
  await sealed(project, 'Tried.');

  await project.json('import');
  const { sessions } = await project.json('session', 'list');
  assert.equal(
    sessions.map(({ origin, turns }) => [origin, turns]),
    [
      [id, 2],
      [null, 1],
    ],
  );
  const { totals } = await project.json('stats');
  assert.equal([totals.turns, totals.tool_calls, totals.tokens], [2, 1, tokensOf(3)]);
});

test('a run from before `enable` is imported', async () => {
  using project = sandbox();
  await drive('cline', project, {
    prompt: 'Greet them',
    steps: [{ write: 'a.txt', content: 'a\n' }, { say: 'Greeted.' }],
  });
  await project.json('import');

  const { session, events } = await recorded(project, 'Greeted.');
  assert.equal(
    [storyOf(events), session.tokens, session.branches],
    [['Greet them', 'editor', 'Greeted.'], tokensOf(2), ['main']],
  );
});

test.run();
