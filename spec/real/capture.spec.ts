import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ofKind } from '../support/capture.ts';
import { installPacked } from '../support/install.ts';
import { eventually, run, sandbox } from '../support/sandbox.ts';
import { TOKENS as CHAT_TOKENS } from './drivers/chat-completions.ts';
import { TOKENS as CLAUDE_TOKENS } from './drivers/claude.ts';
import { TOKENS as CODEX_TOKENS } from './drivers/codex.ts';
import { AGENT_BIN, drive } from './drivers/drive.ts';

const TOKEN = ['ghp', createHash('sha256').update('real').digest('hex').slice(0, 36)].join('_');

const AGENTS = [
  {
    driver: 'claude',
    name: 'claude-code',
    resume: ['--continue'],
    tokens: CLAUDE_TOKENS,
    write: 'Write',
    shell: 'Bash',
  },
  {
    driver: 'codex',
    name: 'codex',
    resume: ['resume', '--last'],
    tokens: CODEX_TOKENS,
    write: 'apply_patch',
    shell: 'Bash',
  },
  { driver: 'copilot', name: 'copilot', resume: ['--continue'], tokens: CHAT_TOKENS, write: 'create', shell: 'bash' },
  { driver: 'opencode', name: 'opencode', resume: ['--continue'], tokens: CHAT_TOKENS, write: 'write', shell: 'bash' },
];

/** A project whose only `libra` is the packed one, which is on PATH or not. */
async function installed({ onPath }) {
  const project = sandbox();
  rmSync(join(project.root, 'bin/libra'));
  const bin = await installPacked(project.root);
  if (onPath) project.env.PATH = [bin, project.env.PATH].join(delimiter);
  const env = { ...project.env, PATH: [project.env.PATH, AGENT_BIN].join(delimiter) };
  project.libra = (args) => run(join(bin, 'libra'), args, { cwd: project.dir, env });
  return project;
}

/** Waits, with no libra command, until git holds the end of this many runs of the agent. */
async function sealedRef(project, agent, runs) {
  const ref = await eventually(() => project.git('for-each-ref', '--format=%(refname)', `refs/libra/traces/${agent}`));
  await eventually(
    () => project.git('grep', '-h', '', ref).split('"kind":"session-end"').length > runs,
    'the last seal',
  );
  return ref;
}

for (const { driver, name, resume, tokens, write, shell } of AGENTS) {
  test(`two turns of the real ${name} are one session in git`, async () => {
    using project = await installed({ onPath: true });
    assert.equal(readdirSync(join(project.root, 'npm prefix/lib/node_modules')), ['libra']);
    // Copilot runs Claude Code's hooks as well as its own.
    await project.json('agent', 'enable', '--agent', name, '--agent', 'claude-code');

    const steps = [
      { write: 'greeting.txt', content: 'hello\n' },
      { shell: 'cat greeting.txt' },
      { shell: 'echo oops >&2; exit 3' },
      { say: 'It is written.' },
    ];
    await drive(driver, project, { prompt: `Write a greeting with ${TOKEN}`, steps });
    await drive(driver, project, { prompt: 'And thanks', steps: [{ say: 'You are welcome.' }] }, resume);

    const ref = await sealedRef(project, name, 2);
    assert.match(project.git('grep', 'Write a greeting', ref), '[REDACTED:');
    assert.is(project.git('fsck', '--strict', '--no-dangling'), '');
    assert.not.match(project.everythingStored(), TOKEN.slice(4));

    const { sessions } = await project.json('agent', 'session', 'list');
    assert.equal(
      sessions.map(({ agent, turns, tool_calls, state }) => [agent, turns, tool_calls, state]),
      [[name, 2, 3, 'ended']],
    );
    assert.equal(
      sessions[0].tokens,
      Object.fromEntries(Object.entries(tokens).map(([kind, count]) => [kind, 5 * count])),
    );
    const { events } = await project.json('agent', 'session', 'show', sessions[0].id);
    const story = events.filter(({ kind }) => ['prompt', 'tool-use', 'reply', 'stop'].includes(kind));
    assert.equal(
      story.map(({ kind, tool }) => tool?.name ?? kind),
      ['prompt', write, shell, shell, 'reply', 'stop', 'prompt', 'reply', 'stop'],
    );
    assert.equal(
      ofKind(events, 'reply').map(({ text }) => text),
      ['It is written.', 'You are welcome.'],
    );
    const [written, shown, failed] = ofKind(events, 'tool-use');
    assert.equal(
      [written.files, shown.tool.output.trim(), shown.tool.failed, failed.tool.failed],
      [['greeting.txt'], 'hello', undefined, true],
    );
  });

  test(`${name} is recorded from a subdirectory, with no libra on its PATH`, async () => {
    using project = await installed({ onPath: false });
    await project.json('agent', 'enable', '--agent', name);
    mkdirSync(project.path('apps/api'), { recursive: true });

    await drive(driver, project.at('apps/api'), {
      prompt: 'Go',
      steps: [{ write: 'a.txt', content: 'a\n' }, { shell: 'cd /' }],
    });

    assert.match(project.git('grep', '-h', 'files', await sealedRef(project, name, 1)), '"files":["apps/api/a.txt"]');
  });
}

test.run();
