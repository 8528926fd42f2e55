// fixtures/clone-v1.tar.gz is a clone as release 0.1 left it; fixtures/README.md tells what happened in it.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { listTree } from '../../lib/support/files.ts';
import { treeOf } from '../support/checkpoints.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { eventually, LIBRA, Project, PROJECT, run } from '../support/sandbox.ts';
import { assertFsckClean, sealersOf, storedRecords } from './support.ts';

const RECORDED = '11111111-1111-4111-8111-111111111111';
const SCRUBBED = '22222222-2222-4222-8222-222222222222';
const FORGOTTEN = '33333333-3333-4333-8333-333333333333';
const IMPORTED = '44444444-4444-4444-8444-444444444444';
const [GREETING, ROW_DROPPED, SAVED] = ['3620107e940e', '32a4897a8c24', 'cb9b51ee171e'];
const SCRUBBED_TEXT = 'bluebird-7731';
const ORIGINAL_FOLDER = 'libra-fixture-XXXXXX';
const HOOK_EVENTS = { prompt: 'UserPromptSubmit', 'tool-use': 'PostToolUse', stop: 'Stop' };

/** The clone, with the current build installed where release 0.1 was. */
class UpgradedClone extends Project {
  constructor() {
    // The path keeps its length, because the progress files hold byte offsets into transcripts that contain it.
    const root = mkdtempSync('/tmp/libra-fixture-');
    const PATH = [dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
    super(join(root, 'project'), { PATH, HOME: join(root, 'home'), GIT_CONFIG_NOSYSTEM: '1', TZ: 'UTC' });
    this.root = root;
    // -m dates the files now, since snapshots expire 30 days after they were written.
    execFileSync('tar', ['-xzpmf', join(PROJECT, 'fixtures/clone-v1.tar.gz'), '--no-same-owner', '-C', root]);
    cpSync(dirname(LIBRA), join(root, 'installed'), { recursive: true });
    const moved = (text) => text.replaceAll(ORIGINAL_FOLDER, basename(root));
    for (const path of [...listTree(this.home), ...listTree(this.path('.git/libra'))]) {
      if (statSync(path).isFile()) writeFileSync(path, moved(readFileSync(path, 'latin1')), 'latin1');
    }
    const transcripts = join(this.home, `.claude/projects/-tmp-${ORIGINAL_FOLDER}-project`);
    renameSync(transcripts, moved(transcripts));
  }

  libra(args) {
    return run(process.execPath, [join(this.root, 'installed/libra.cjs'), ...args], { cwd: this.dir, env: this.env });
  }

  /** Runs the command that release 0.1 put in the agent's settings, and waits for its seal. */
  async hook(_, verb, payload) {
    const [{ command }] = JSON.parse(this.read('.claude/settings.json')).hooks[HOOK_EVENTS[verb]][0].hooks;
    const env = { ...this.env, CLAUDE_PROJECT_DIR: this.dir };
    const result = await run('sh', ['-c', command], { cwd: this.dir, env, input: JSON.stringify(payload) });
    assert.equal(result, { status: 0, stdout: '', stderr: '' });
    await eventually(() => sealersOf(this).length === 0, 'the sealer to finish');
  }

  session(id) {
    return new ClaudeSession(this, { id, built: true });
  }

  async text(...args) {
    const { status, stdout, stderr } = await this.libra(['agent', ...args]);
    assert.is(status, 0, stdout + stderr);
    return stdout;
  }

  async sessions() {
    const { sessions } = await this.json('agent', 'session', 'list');
    return Object.fromEntries(
      sessions.map(({ id, title, turns, tool_calls, tokens }) => [id, [title, turns, tool_calls, tokens.input]]),
    );
  }

  rewind(...args) {
    return this.json('agent', 'checkpoint', 'rewind', ...args, '--apply');
  }

  [Symbol.dispose]() {
    rmSync(this.root, { recursive: true, force: true });
  }
}

const SESSIONS = {
  [RECORDED]: ['Add a greeting', 3, 3, 40],
  [SCRUBBED]: ['Deploy to the host [REDACTED:custom]', 1, 1, 20],
  [IMPORTED]: ['Explain the imported parser', 1, 0, 10],
};

test('its sessions are listed, shown, searched, counted and blamed, with what was still in the journal', async () => {
  using clone = new UpgradedClone();

  assert.equal(await clone.sessions(), SESSIONS);
  assert.match(await clone.text('session', 'show', RECORDED), /Add a greeting.*rm data\/0\.txt.*ls unsealed/s);
  assert.match(await clone.text('search', 'imported parser'), IMPORTED);
  assert.match(await clone.text('stats'), /^Total +3 +5 +4 +70 +35 +700 +7 +812 /m);
  assert.match(await clone.text('blame', 'greeting.txt'), '11111111 #1  1  good morning to everyone');
  assertFsckClean(clone);
});

test('its checkpoints rewind and undo after a sweep, and so does the state that its rewind saved', async () => {
  using clone = new UpgradedClone();
  const present = treeOf(clone.dir);
  const { checkpoints } = await clone.json('agent', 'checkpoint', 'list');
  assert.equal(
    checkpoints.map(({ id, files, rewindable }) => [id, files, rewindable]),
    [
      [SAVED, ['notes.txt'], true],
      [ROW_DROPPED, ['data/0.txt'], true],
      [GREETING, ['greeting.txt'], true],
      ['6aca8b40fa61', [], true],
    ],
  );
  // With no sweep on record, the first rewind ends with one.
  clone.write('.git/libra/snapshots/usage', '0 0');

  const { exact, undo } = await clone.rewind(GREETING, '--before');
  assert.equal([exact, clone.read('data/0.txt'), existsSync(clone.path('greeting.txt'))], [true, 'row\n', false]);
  await clone.rewind(undo);
  assert.equal(treeOf(clone.dir), present);
  await clone.rewind(SAVED);
  assert.is(clone.read('notes.txt'), 'my only copy\n');
});

test('its hooks record further turns, and nothing is doubled or comes back', async () => {
  using clone = new UpgradedClone();

  await clone.session(RECORDED).stop();
  await clone.session(SCRUBBED).play('Add a farewell', (agent) => agent.write('farewell.txt', 'good night\n'));
  await clone.session(FORGOTTEN).play('Come back');
  await clone.text('import');

  assert.equal(await clone.sessions(), {
    ...SESSIONS,
    [RECORDED]: ['Add a greeting', 3, 3, 50],
    [SCRUBBED]: ['Deploy to the host [REDACTED:custom]', 2, 2, 40],
  });
  const replies = storedRecords(clone, SCRUBBED).filter(({ kind }) => kind === 'reply');
  assert.equal(replies.map(({ source }) => source).sort(), ['hook', 'hook', 'transcript', 'transcript']);
  assert.not.match(clone.everythingStored(), SCRUBBED_TEXT);
  assert.is(clone.git('ls-tree', '--name-only', `refs/libra/traces/claude-code/${FORGOTTEN}`), 'summary.json');
  const { checkpoints } = await clone.json('agent', 'checkpoint', 'list', '--session', SCRUBBED);
  await clone.rewind(checkpoints.find(({ turn }) => turn === 2).id, '--before');
  assert.not.ok(existsSync(clone.path('farewell.txt')));
  assert.match(await clone.text('doctor', '--repair'), 'No problems.');
  assertFsckClean(clone);
});

test('a value that its scrub took out is not pushed when the agent repeats it', async () => {
  using clone = new UpgradedClone();
  clone.git('init', '--quiet', '--bare', '../remote.git');
  clone.git('remote', 'add', 'origin', '../remote.git');
  await clone.session(SCRUBBED).play(`Restart ${SCRUBBED_TEXT}`);

  await clone.text('push');

  const remote = clone.at('../remote.git');
  assert.match(remote.everythingStored(), 'Restart [REDACTED');
  assert.not.match(remote.everythingStored(), SCRUBBED_TEXT);
  assertFsckClean(remote);
});

test('doctor brings its hooks up to date, and disable gives back the original bytes', async () => {
  using clone = new UpgradedClone();
  // This seals the fixture's journal, which doctor would rightly call overdue.
  await clone.text('status');
  assert.match(await clone.text('doctor', '--repair'), /^(fixed .* is out of date\n)+(ok .*\n)+\nNo problems/);

  await clone.text('disable');

  assert.is(clone.read('.claude/settings.json'), '{\n\t"permissions": { "allow": ["Bash(ls)"] }\n}\n');
  for (const path of ['.claude/settings.local.json', '.git/info']) assert.not.ok(existsSync(clone.path(path)), path);
});

test.run();
