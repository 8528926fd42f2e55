import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { agents, viewTool } from '../../lib/agents/registry.ts';
import { inspectAgent } from '../../lib/install/inspect.ts';
import { journal, ofKind, readSession, seal } from '../support/capture.ts';
import { jsonLines, relocated } from '../support/recordings.ts';
import { sandbox } from '../support/sandbox.ts';

// What every agent's folder must do. Each case is a recorded turn that writes a file and has a tool call fail.

const CASES = {
  'claude-code': {
    run: 'run-headless',
    prompt: 'Create notes.txt and check it',
    file: 'notes.txt',
    reply: 'notes.txt is ready.',
    failed: ['Bash'],
  },
  codex: {
    run: 'run-basic',
    prompt: 'Add a greeting module',
    file: 'src/greet.js',
    reply: 'Added src/greet.js',
    failed: ['Bash', 'apply_patch'],
  },
  copilot: {
    run: 'run-basic',
    prompt: 'Add a greeting file',
    file: 'hello.txt',
    reply: 'hello',
    failed: ['view', 'bash'],
  },
  opencode: {
    run: 'run-basic',
    prompt: 'Add a greeting file',
    file: 'hello.txt',
    reply: 'hello',
    failed: ['read'],
    viaPlugin: true,
  },
  antigravity: {
    run: 'run-basic',
    prompt: 'Add a greeting file',
    file: 'hello.txt',
    reply: 'Added hello.txt.',
    failed: ['run_command'],
  },
};

const SECRET = ['ghp', 'k3Jd8sLq0Zx7Vb2Nm5Tc9Wr4Yh6Fp1Ga8Ue3'].join('_');

/** Sends each recorded event that libra subscribed to, with the verb that libra installed for it. */
async function playHooks(project, agent, recording, transcript, deliveries = 1) {
  const { hooks } = await inspectAgent(agent, project.repository);
  const events = recording.map((line) => (line.payload ? line : { event: line.hook_event_name, payload: line }));
  const path = events.map(({ payload }) => payload.transcript_path ?? payload.transcriptPath).find(Boolean);
  project.write(path, transcript);
  let id;
  for (const { event, payload } of events) {
    const verb = hooks.find((hook) => hook.event === event)?.verb;
    for (let left = verb ? deliveries : 0; left > 0; left--)
      id = journal(project, agent.name, verb, payload).session_id ?? id;
  }
  await seal(project, agent.name, id);
  return id;
}

/** Loads the installed plugin as the agent would, and lets it run the built command. */
async function playPlugin(project, recording) {
  const source = project
    .read('.opencode/plugins/libra.js')
    .replace('{ cwd:', `{ env: ${JSON.stringify(project.env)}, cwd:`);
  const { Libra } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  const plugin = await Libra({ directory: project.dir });
  for (const { event, payload } of recording) {
    await (payload?.type ? plugin.event({ event: payload }) : plugin[event]?.(payload?.input, payload?.output));
  }
  return recording.find(({ event }) => event === 'chat.message').payload.input.sessionID;
}

test('every agent has a case', () => {
  assert.equal(
    agents.map(({ name }) => name),
    Object.keys(CASES),
  );
});

for (const agent of agents) {
  const { run, prompt, file, reply, failed, viaPlugin } = CASES[agent.name];

  test(`${agent.name}: a recorded turn becomes a session, less its secret`, async () => {
    using project = sandbox();
    await project.json('agent', 'enable', '--agent', agent.name);
    const load = (kind) =>
      relocated(project, `${agent.name}/${run}.${kind}.jsonl`).replaceAll(prompt, `${prompt} ${SECRET}`);
    const recording = jsonLines(load('hooks'));
    const id = await (viaPlugin
      ? playPlugin(project, recording)
      : playHooks(project, agent, recording, load('transcript')));

    const { summary, events } = await readSession(project, id);
    assert.is(summary.agent, agent.name);
    assert.ok(summary.model);
    assert.is(ofKind(events, 'prompt').filter(({ text }) => text.startsWith(prompt)).length, 1);
    assert.equal(summary.branches, ['main']);
    assert.is(ofKind(events, 'reply').filter(({ text }) => text.includes(reply)).length, 1);
    const calls = ofKind(events, 'tool-use').map((event) => ({ ...event, ...viewTool(agent.name, event.tool) }));
    const [written] = calls.filter(({ action }) => action === 'edit');
    assert.equal([written.files, Boolean(written.edits[0].after)], [[file], true]);
    assert.equal(
      calls.filter(({ tool }) => tool.failed).map(({ tool }) => tool.name),
      failed,
    );
    assert.not.match(project.everythingStored(), SECRET.slice(4));
  });

  if (!viaPlugin) {
    test(`${agent.name}: hooks that are delivered twice are stored once`, async () => {
      const kindsAfter = async (deliveries) => {
        using project = sandbox();
        await project.json('agent', 'enable', '--agent', agent.name);
        const load = (kind) => relocated(project, `${agent.name}/${run}.${kind}.jsonl`);
        const id = await playHooks(project, agent, jsonLines(load('hooks')), load('transcript'), deliveries);
        return (await readSession(project, id)).events.map(({ kind }) => kind).sort();
      };
      assert.equal(await kindsAfter(2), await kindsAfter(1));
    });
  }

  test(`${agent.name}: a payload needs its session's id, and no installed hook can fail`, async () => {
    using project = sandbox();
    assert.throws(
      () => journal(project, agent.name, 'stop', { anything: 1 }),
      ({ code }) => code === 'bad-payload',
    );

    await project.json('agent', 'enable', '--agent', agent.name);
    const { enabled, hooks, findings } = await inspectAgent(agent, project.repository);
    assert.equal([enabled, findings, hooks.filter(({ command }) => !command.endsWith('|| true'))], [true, [], []]);
    assert.equal(
      hooks.filter(({ event, async }) => /^pretooluse$/i.test(event) && !async),
      [],
    );

    await project.json('agent', 'disable');
    assert.is(project.git('status', '--porcelain', '--ignored'), '');
  });
}

test("Copilot's runs of Claude Code's hooks, and Cursor's, are not filed as Claude Code", () => {
  using project = sandbox();
  const payloads = jsonLines(relocated(project, 'copilot/run-claude-settings.hooks.jsonl')).map(
    ({ payload }) => payload,
  );
  for (const payload of [...payloads, { conversation_id: 'one', cursor_version: '2026.09.10' }]) {
    assert.equal(journal(project, 'claude', 'stop', payload), { recorded: 0 });
  }
});

test("a Copilot subagent's work is part of its session, and a resume may reuse call ids", async () => {
  using project = sandbox();
  await project.json('agent', 'enable', '--agent', 'copilot');
  const both = (kind) =>
    ['run-basic', 'run-resume'].map((run) => relocated(project, `copilot/${run}.${kind}.jsonl`)).join('');
  const copilot = agents.find(({ name }) => name === 'copilot');
  const { summary, events } = await readSession(
    project,
    await playHooks(project, copilot, jsonLines(both('hooks')), both('transcript')),
  );

  assert.equal(
    [summary.turns, summary.tool_calls, summary.tokens],
    [2, 7, { input: 770, output: 220, cache_read: 330, cache_write: 0 }],
  );
  assert.equal(
    ofKind(events, 'tool-use')
      .filter(({ subagent }) => subagent)
      .map(({ tool }) => tool.input.command),
    ['ls'],
  );
  assert.is(project.git('for-each-ref', 'refs/libra').split('\n').length, 1);
});

test.run();
