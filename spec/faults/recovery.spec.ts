import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { trySeal } from '../../lib/capture/catch-up.ts';
import { listSessions } from '../../lib/sessions/list.ts';
import { Sessions } from '../../lib/sessions/sessions.ts';
import { readFailures } from '../../lib/store/failures.ts';
import { listJournal } from '../../lib/store/journal-reader.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { journal } from '../support/capture.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { LIBRA, run, sandbox } from '../support/sandbox.ts';
import { textsOf } from '../support/texts.ts';
import { age, assertFsckClean, corrupt, earlier, sealersDone, storedRecords, testIf } from './support.ts';

/** Each runs the rest of its arguments under the fault. Modes do not bind root, which mounts .git read-only instead. */
const NO_SPACE = ['sh', '-c', 'ulimit -f 0 && exec "$@"', 'sh'];
const READ_ONLY =
  process.getuid() === 0
    ? ['unshare', '--mount', 'sh', '-c', 'mount --bind -o ro .git .git && exec "$@"', 'sh']
    : ['sh', '-c', 'chmod -R a-w .git; "$@"; status=$?; chmod -R u+w .git; exit $status', 'sh'];
const canBeReadOnly = process.getuid() !== 0 || spawnSync('unshare', ['--mount', 'true']).status === 0;

for (const [fault, [wrapper, ...args], canRun] of [
  ['full disk', NO_SPACE, true],
  ['read-only .git', READ_ONLY, canBeReadOnly],
]) {
  testIf(canRun, `a ${fault} fails no hook or reader, and the session is completed later`, async () => {
    using project = sandbox();
    const libra = (words, input) =>
      run(wrapper, [...args, process.execPath, LIBRA, ...words], { cwd: project.dir, env: project.env, input });
    const session = await new ClaudeSession(project).play('One');
    await session.tool('Bash', { command: 'unsealed' });

    session.turn = 'second';
    const hook = await libra(['hooks', 'claude', 'prompt'], JSON.stringify(session.payload({ prompt: 'Two' })));
    session.append(session.line('user', 'Two'));
    assert.equal([hook.status, hook.stdout], [0, '']);
    assert.match(hook.stderr, /not recorded: E(?:FBIG|ROFS|ACCES)/);
    const list = await libra(['--json', 'agent', 'session', 'list']);
    assert.is(JSON.parse(list.stdout || list.stderr).data?.sessions[0].tool_calls, 1, list.stderr);

    await session.play('Three');
    assert.equal(textsOf(await session.read(), 'prompt'), ['One', 'Two', 'Three']);
    assertFsckClean(project);
  });
}

test('a torn journal file never swallows the next event', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  journal(project, 'claude', 'prompt', session.payload({ prompt: 'Torn' }));
  const [{ path }] = listJournal(project.repository);
  truncateSync(path, readFileSync(path).length - 20);
  await session.hook('prompt', { prompt: 'Next' });
  assert.equal(textsOf(await session.read(), 'prompt'), ['Next']);
  assert.is(readFailures(project.repository)[0].code, 'damaged-journal');
});

test("a killed sealer's locks are taken without waiting for them to be released", async () => {
  using project = sandbox();
  const session = await new ClaudeSession(project).play('One');
  project.write(`.git/libra/locks/claude-code~${session.id}`, String(spawnSync('true').pid));
  const refLock = project.path(`.git/refs/libra/traces/claude-code/${session.id}.lock`);
  writeFileSync(refLock, '');
  age(refLock, 0.05);
  journal(project, 'claude', 'prompt', session.payload({ prompt: 'Two', prompt_id: 'second' }));
  assert.is((await session.seal({ patienceMs: 0 })).records, 1);
});

test('a session whose agent crashed is sealed later, to its last line, and is shown as idle', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  await earlier(60, async (timestamp) => {
    journal(project, 'claude', 'prompt', session.payload({ prompt: 'Go' }), timestamp);
    await session.seal();
    session.append(session.line('assistant', [{ type: 'text', text: 'Last words' }], { timestamp }));
  });
  const { sessions } = await project.json('agent', 'session', 'list');
  assert.is(sessions[0].state, 'idle');
  assert.match(project.git('grep', 'Last words', `refs/libra/traces/claude-code/${session.id}`), '"reply"');
});

test('a transcript that cannot be read holds up no hook, and is read once it can be', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project);
  symlinkSync(session.transcript, session.transcript);
  journal(project, 'claude', 'stop', session.payload({ last_assistant_message: 'From the hook' }));
  using store = new TraceStore(project.repository);
  assert.not(await trySeal(store, { agent: 'claude-code', id: session.id }));
  assert.equal(listJournal(project.repository), []);
  assert.equal(textsOf(await session.read(), 'reply'), ['From the hook']);

  rmSync(session.transcript);
  session.append(session.line('user', 'From the transcript'));
  assert.equal(textsOf(await session.read(), 'prompt'), ['From the transcript']);
});

test('a corrupt object, a missing commit or a torn ref hides no other session', async () => {
  using project = sandbox();
  for (const id of ['a', 'b', 'c', 'd', 'e']) await new ClaudeSession(project, { id }).prompt(id.repeat(200));
  corrupt(project, 'refs/libra/traces/claude-code/a:summary.json');
  project.write('.git/refs/libra/traces/claude-code/b', `${'1'.repeat(40)}\n`);
  project.write('.git/refs/libra/traces/claude-code/c', '');
  using sessions = await Sessions.open(project.repository);
  assert.equal(
    (await listSessions(sessions)).sessions.map(({ id }) => id),
    ['e', 'd'],
  );
  assert.is(sessions.problems.length, 2);
});

test('a hook that stalls after it has started its sealer still gets its checkpoint, with no reader to help', async () => {
  using project = sandbox();
  const session = new ClaudeSession(project, { built: true });
  await session.prompt('One');
  await sealersDone(project);
  await session.write('a.txt', 'a');
  const stall = `import { ChildProcess } from 'node:child_process';
    ChildProcess.prototype.unref = new Proxy(ChildProcess.prototype.unref, { apply(unref, child) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3000);
      unref.call(child);
    } });`;
  const args = [`--import=data:text/javascript,${encodeURIComponent(stall)}`, LIBRA, 'hooks', 'claude', 'stop'];
  await run(process.execPath, args, { cwd: project.dir, env: project.env, input: JSON.stringify(session.payload()) });
  await sealersDone(project);

  assert.is(storedRecords(project, session.id).filter(({ kind }) => kind === 'checkpoint').length, 1);
});

test.run();
