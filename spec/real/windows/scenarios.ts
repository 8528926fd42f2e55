// These run on Windows' Node, each in an empty folder of drive C:, which a git daemon serves.
import {
  chmodSync,
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { agents } from '../../../lib/agents/registry.ts';
import { trustHash } from '../../../lib/agents/codex/install-trust.ts';
import { senderSource } from '../../../lib/agents/plugin-sender.ts';
import { unlessSystemError } from '../../../lib/model/errors.ts';
import { pathsWithNewStamps } from '../../../lib/snapshots/scan/stamp-index.ts';
import { withSessionLock } from '../../../lib/store/lock.ts';
import { ClaudeSession } from '../../support/claude-session.ts';
import { eventually, run } from '../../support/sandbox.ts';
import { GIT, SYSTEM, windowsMachine, WindowsProject } from './machine.ts';

const SILENT = { status: 0, stdout: '', stderr: '' };
const CODE = 'export function greet(name) {\r\n  return `Grüß dich, ${name}`;\r\n}\r\n';

/** Wine renames over a read-only file, which Windows refuses. */
const REFUSE_READ_ONLY = `
  const fs = process.getBuiltinModule('node:fs');
  const { renameSync } = fs;
  fs.renameSync = (from, to) => {
    if ((fs.statSync(to, { throwIfNoEntry: false })?.mode & 0o600) === 0o400)
      throw Object.assign(new Error('EPERM'), { code: 'EPERM', syscall: 'rename' });
    renameSync(from, to);
  };`;

async function enabled(...names) {
  const project = windowsMachine();
  await project.json('enable', ...names);
  return project;
}

const sessionsOf = async (project) => (await project.json('session', 'list')).sessions;

/** git cannot open a ref in the instant that it is replaced, and calls it a bad object. One that stays bad times out. */
const sealed = (project, text) =>
  eventually(() => {
    try {
      return project.git('log', '--patch', '--glob=refs/libra/traces').includes(text);
    } catch (error) {
      if (error.message.includes('bad object refs/')) return false;
      throw error;
    }
  }, 'the seal');

/** Plays a turn that writes these files, and waits until it is sealed as the `count`th checkpoint. */
async function playTurn(session, files, count) {
  await session.prompt(`Turn ${count}`);
  await sealed(session.project, `Turn ${count}`);
  for (const [path, content] of Object.entries(files)) await session.write(path, content);
  await session.stop();
  return session.project.checkpoints(count);
}

async function assertHealthy(project) {
  const { status, stdout } = await project.libra(['doctor']);
  assert.is(status, 0, stdout);
}

export const scenarios = {
  async 'every agent is enabled, passes the probe and is disabled again'() {
    const project = await enabled(...agents.map(({ name }) => name), '--mcp');
    const { stdout } = await project.libra(['doctor']);
    for (const { name } of agents) assert.match(stdout, new RegExp(`^ok +${name} probe`, 'm'));
    await project.json('disable');
    assert.is(project.git('status', '--porcelain', '--ignored'), '');
    assert.not(existsSync(project.path('.git/libra/bin')));
  },

  async 'a session is recorded, listed, searched, blamed, pushed and pulled'() {
    const project = await enabled('claude');
    project.commit('Enable');
    const session = new ClaudeSession(project, { built: true });
    await playTurn(session, { 'src/Greet.js': CODE }, 1);
    project.commit('Greet');

    assert.equal(
      (await sessionsOf(project)).map(({ id }) => id),
      [session.id],
    );
    assert.is((await project.json('search', 'Grüß')).sessions.length, 1);
    for (const path of ['src/Greet.js', String.raw`SRC\greet.JS`])
      assert.match((await project.libra(['blame', path])).stdout, session.id.slice(0, 8));

    project.git('init', '--quiet', '--bare', '--initial-branch=main', '../remote.git');
    project.git('remote', 'add', 'origin', 'git://127.0.0.1/remote.git');
    project.git('push', '--quiet', 'origin', 'main');
    await project.json('push', '--yes');
    project.git('clone', '--quiet', 'git://127.0.0.1/remote.git', '../clone');
    const clone = new WindowsProject(project.path('../clone'), project.env);
    await clone.json('pull');
    assert.is((await clone.json('blame', 'src/Greet.js')).lines[1].session_id, session.id);
    await assertHealthy(project);
  },

  async "import reads the profile's history, whatever HOME and the drive letter's case"() {
    const project = windowsMachine();
    project.env.HOME = resolve('elsewhere');
    const lowered = new WindowsProject(project.dir.replace('C:', 'c:'), project.env);
    const session = Object.assign(new ClaudeSession(lowered), { hook: async () => {} });
    project.write('src/greet.js', 'old\r\n');
    project.commit();
    await session.play('Greet', () => session.write(String.raw`SRC\Greet.js`, CODE));
    project.commit();

    await project.json('import');

    assert.is((await sessionsOf(project)).length, 1);
    assert.is((await project.json('blame', 'src/greet.js')).lines[1].session_id, session.id);
  },

  async 'a rewind waits for an open file, replaces a read-only one, and skips one that stays open'() {
    const project = await enabled('claude');
    const session = new ClaudeSession(project, { built: true });
    const names = ['brief.txt', 'held.txt', 'read-only.txt', 'z.txt'];
    const version = (text) => Object.fromEntries(names.map((name) => [name, `${text}\r\n`]));
    const [first] = await playTurn(session, version('one'), 1);
    await playTurn(session, { ...version('second'), 'new.txt': 'new' }, 2);
    chmodSync(project.path('read-only.txt'), 0o444);

    using _held = await project.holdOpen('held.txt');
    using _brief = await project.holdOpen('brief.txt', 2500);
    const args = ['--json', 'checkpoint', 'rewind', first.id, '--apply'];
    const { stdout, stderr } = await project.libra(args, { preload: REFUSE_READ_ONLY });

    assert.is(stderr, '');
    assert.equal(
      JSON.parse(stdout).data.skipped.map(({ path, reason }) => `${path} ${reason}`),
      ['held.txt busy'],
    );
    assert.equal(
      names.map((name) => project.read(name)),
      ['one\r\n', 'second\r\n', 'one\r\n', 'one\r\n'],
    );
    assert.equal(readdirSync(project.dir).toSorted(), ['.claude', '.git', 'README.md', ...names]);
  },

  async 'a seal waits for a ref that another program has open'() {
    const project = await enabled('claude');
    const session = new ClaudeSession(project, { built: true });
    await playTurn(session, { 'a.txt': 'a' }, 1);
    const ref = `refs/libra/traces/claude-code/${session.id}`;

    using _ = await project.holdOpen(`.git/${ref}`, 2500);
    await session.prompt('Once more');

    await sealed(project, 'Once more');
    await assertHealthy(project);
  },

  async 'no program of the checkout is run'() {
    const project = await enabled('claude', 'codex');
    for (const name of ['git', 'sh', 'node'])
      copyFileSync(resolve(SYSTEM, 'hostname.exe'), project.path(`${name}.exe`));
    for (const name of ['libra', 'claude', 'powershell']) project.write(`${name}.cmd`, '@echo ran>ran.txt\r\n');
    await playTurn(new ClaudeSession(project, { built: true }), { 'a.txt': 'a' }, 1);
    assert.is((await sessionsOf(project)).length, 1);
    assert.not(existsSync(project.path('ran.txt')));
  },

  async 'the sealer does not lock the work tree'() {
    const project = await enabled('claude');
    const session = new ClaudeSession(project, { built: true });
    const move = () => unlessSystemError(() => renameSync(project.dir, resolve('moved')) ?? true);
    // The sealer lives for a minute while it waits for this lock.
    await withSessionLock(project.repository, { agent: 'claude-code', id: session.id }, async () => {
      await session.hook('session-start');
      await eventually(move, 'the work tree to be free', 20_000);
    });
    assert.not(existsSync(project.dir));
  },

  async 'an agent on Path is found and asked its version, and libra caches its code'() {
    const project = windowsMachine();
    project.write('../npm/claude.cmd', '@echo 2.1.358 (Claude Code)\r\n');
    await project.json('enable', 'claude');
    assert.match(project.read('.claude/settings.local.json'), 'PostModelSwitch');
    assert.ok(readdirSync(resolve(project.env.LOCALAPPDATA, 'Temp/libra-code')).length > 0);
  },

  async 'commands for cmd.exe record through PATH and through the launcher, and are silent without libra'() {
    const project = await enabled('codex');
    const hook = (await project.installedHooks('codex')).find(({ verb }) => verb === 'prompt');
    const fire = (id, env) => {
      const input = JSON.stringify({ session_id: id, cwd: project.dir, prompt: `Grüße ✓ ${id}` });
      return project.cmd(hook.windowsCommand, { input, env });
    };
    const bare = { Path: [GIT, SYSTEM].join(';') };
    assert.equal(await fire('on-path'), SILENT);
    assert.equal(await fire('launched', bare), SILENT);
    rmSync(project.path('.git/libra/bin'), { recursive: true });
    assert.equal(await fire('lost', bare), SILENT);
    assert.equal((await sessionsOf(project)).map(({ title }) => title).toSorted(), [
      'Grüße ✓ launched',
      'Grüße ✓ on-path',
    ]);

    const { timeout } = JSON.parse(project.read(resolve(project.home, '.codex/hooks.json'))).hooks.UserPromptSubmit[0]
      .hooks[0];
    const handler = { type: 'command', command: hook.windowsCommand, timeout };
    assert.match(project.read(resolve(project.home, '.codex/config.toml')), trustHash({ event: hook.event, handler }));
  },

  async "the user's launcher records a repository that was never enabled, from a profile beyond ASCII"() {
    const project = windowsMachine();
    cpSync(resolve('npm/dist'), resolve(project.home, 'libra (new)'), { recursive: true });
    const { dir: cwd, env } = project;
    await run(
      process.execPath,
      [resolve(project.home, 'libra (new)/libra.cjs'), 'enable', '--global', '--agent', 'claude'],
      {
        cwd,
        env,
      },
    );
    const launcher = resolve(project.home, '.config/libra/bin/libra.cmd');
    const input = JSON.stringify({ session_id: 'global', cwd, prompt: 'Grüße' });
    const ran = await project.cmd(`"${launcher}" hooks claude prompt --user-wide`, { input, env: { Path: GIT } });
    assert.equal(ran, SILENT);
    assert.is((await sessionsOf(project))[0].title, 'Grüße');
  },

  async 'a plugin starts libra without sh'() {
    const project = await enabled('claude');
    Object.assign(process.env, project.env);
    const source = `${senderSource('claude', 'project')}\nexport { sendToLibra };`;
    const { sendToLibra } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
    await sendToLibra('prompt', project.dir, { session_id: 'sent', cwd: project.dir, prompt: 'Grüße' });
    assert.equal(
      (await sessionsOf(project)).map(({ title }) => title),
      ['Grüße'],
    );
  },

  async 'git passes over the files whose stamps are the same'() {
    const project = await enabled('claude');
    mkdirSync(project.path('many'));
    for (let index = 0; index < 600; index++) project.write(`many/${index}.txt`, 'same');
    await sleep(3000);
    await playTurn(new ClaudeSession(project, { built: true }), { 'many/7.txt': 'else' }, 1);
    const bases = project.path('.git/libra/snapshots/bases');
    const [index] = readdirSync(bases).filter(
      (file) => file.endsWith('.index') && statSync(resolve(bases, file)).size > 999,
    );
    const base = { name: index.replace('.index', ''), paths: { length: 600 } };
    assert.equal(await pathsWithNewStamps(project.repository, base), ['many/7.txt']);
  },
};
