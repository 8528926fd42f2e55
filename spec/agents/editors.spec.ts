import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { slugOf } from '../../lib/agents/cursor/workspace.ts';
import { agentNamed } from '../../lib/agents/registry.ts';
import { inspectAgent } from '../../lib/install/inspect.ts';
import { journal, ofKind, readSession, seal } from '../support/capture.ts';
import { jsonLines, relocated } from '../support/recordings.ts';
import { sandbox } from '../support/sandbox.ts';
import * as cursor from './cases/cursor.ts';
import * as vscode from './cases/vscode.ts';

// Cursor and VS Code run other agents' hook files as well as their own.

const capitalised = (event) => event[0].toUpperCase() + event.slice(1);
const CLAUDE_NAMES = { beforeSubmitPrompt: 'UserPromptSubmit' };
const COPILOT_NAMES = { userPromptSubmitted: 'UserPromptSubmit', agentStop: 'Stop' };
const commonName = (event) => CLAUDE_NAMES[event] ?? COPILOT_NAMES[event] ?? capitalised(event);

const payloadsOf = (project, name) =>
  jsonLines(relocated(project, `${name}/run-basic.hooks.jsonl`).replaceAll('home-dev-project', slugOf(project.dir)));
const totalsOf = ({ agent, turns, tool_calls, tokens }) => [agent, turns, tool_calls, tokens];

const EDITORS = [
  { name: 'cursor', ...cursor, others: ['claude-code'], calls: 4 },
  { name: 'vscode', ...vscode, others: ['claude-code', 'copilot'], calls: 3 },
];

for (const { name, play, turn, others, calls } of EDITORS) {
  for (const enabled of [...others.map((other) => [other]), [name], [name, ...others]]) {
    test(`${name} is recorded once, as itself, through the hooks of ${enabled.join(', ')}`, async () => {
      using project = sandbox();
      await project.json('enable', ...enabled.flatMap((agent) => ['--agent', agent]));
      await play(project, { deliveries: 0 });
      const installed = await Promise.all(enabled.map((agent) => inspectAgent(agentNamed(agent), project.repository)));
      const hooks = installed.flatMap(({ hooks }, index) => hooks.map((hook) => ({ ...hook, agent: enabled[index] })));

      let id;
      for (const payload of payloadsOf(project, name)) {
        for (const { agent, verb, event } of hooks) {
          if (commonName(event) === commonName(payload.hook_event_name))
            id = journal(project, agent, verb, payload).session_id ?? id;
        }
      }
      await seal(project, name, id);

      const { sessions } = await project.json('session', 'list');
      assert.equal(sessions.map(totalsOf), [[name, 1, calls, turn.tokens]]);
      assert.is(ofKind((await readSession(project, id)).events, 'stop').length, 1);
      assert.equal((await project.json('status')).failures, []);
    });
  }

  for (const scope of ['--local', '--global']) {
    test(`${name} is recorded by the commands that \`enable ${scope}\` installs`, async () => {
      using project = sandbox();
      const { files } = await project.json('enable', scope, '--agent', name);
      await play(project, { deliveries: 0 });
      const { hooks } = JSON.parse(project.read(files.find(({ path }) => path.endsWith('.json')).path));
      const cwd = scope === '--global' && name === 'cursor' ? project.home : project.dir;
      for (const payload of payloadsOf(project, name)) {
        for (const { command } of hooks[payload.hook_event_name] ?? [])
          spawnSync('/bin/sh', ['-c', command], { cwd, env: project.env, input: JSON.stringify(payload) });
      }

      const { sessions } = await project.json('session', 'list');
      assert.equal(sessions.map(totalsOf), [[name, 1, calls, turn.tokens]]);
    });
  }
}

test("the user-wide hooks of another agent record an editor's run, unless that editor is switched off", async () => {
  using project = sandbox();
  await project.json('enable', '--global', '--agent', 'claude-code');
  const send = async (prompt) => {
    const payload = { conversation_id: prompt, cursor_version: '3', workspace_roots: [project.dir], prompt };
    await project.libra(['hooks', 'claude', 'prompt', '--user-wide'], { input: JSON.stringify(payload) });
    return (await project.sessions()).map(({ agent, id }) => `${agent} ${id}`);
  };
  assert.equal(await send('one'), ['cursor one']);
  await project.json('disable', '--local', '--agent', 'cursor');
  assert.equal(await send('two'), ['cursor one']);
});

test("Copilot CLI's runs of VS Code's hooks are not filed as VS Code", () => {
  using project = sandbox({ env: { COPILOT_CLI: '1' } });
  for (const { payload } of jsonLines(relocated(project, 'copilot/run-claude-settings.hooks.jsonl')))
    assert.equal(journal(project, 'vscode', 'stop', payload), { recorded: 0 });
});

test("Cursor's hooks answer with or without libra, and read a payload after a byte order mark", async () => {
  using project = sandbox();
  await project.json('enable', '--agent', 'cursor');
  const { hooks } = JSON.parse(project.read('.cursor/hooks.json'));
  const payload = { conversation_id: 'one', workspace_roots: [project.dir], cwd: '', user_email: 'a@example.org' };
  const run = (event, env) => {
    const input = `\uFEFF${JSON.stringify({ ...payload, prompt: 'Hello' })}`;
    const { status, stdout } = spawnSync('/bin/sh', ['-c', hooks[event][0].command], { cwd: project.dir, env, input });
    return [status, JSON.parse(stdout)];
  };
  for (const env of [project.env, { PATH: '/nowhere' }]) {
    assert.equal(run('beforeSubmitPrompt', env), [0, { continue: true }]);
    assert.equal(run('stop', env), [0, {}]);
  }
  assert.is((await project.json('session', 'show', 'one')).session.title, 'Hello');
  assert.not.match(project.everythingStored(), payload.user_email);
  assert.match((await project.libra(['doctor'])).stdout, 'No problems');
});

test('a Cursor workspace with several roots is recorded in the one whose hooks ran, or else the first repository', async () => {
  using first = sandbox();
  using second = sandbox();
  const payload = (id) => ({ conversation_id: id, workspace_roots: [first.home, first.dir, second.dir], prompt: id });
  journal(second, 'cursor', 'prompt', payload('own'));
  assert.equal([existsSync(first.repository.libraDir), existsSync(second.repository.libraDir)], [false, true]);
  journal(first.at(second.home), 'cursor', 'prompt', payload('user'));
  assert.is((await readSession(first, 'user')).summary.turns, 1);
});

test("files under a Cursor root like /c:/ are named from the repository's root", async () => {
  using project = sandbox();
  const call = { tool_name: 'Write', tool_input: { file_path: 'C:\\work\\app\\src\\a.ts', content: 'a\n' } };
  journal(project, 'cursor', 'tool-use', { conversation_id: 'one', workspace_roots: ['/c:/work/app'], ...call });
  const [{ files, withheld }] = (await readSession(project, 'one')).events;
  assert.equal([files, withheld], [['src/a.ts'], undefined]);
});

test.run();
