import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { tryGitUntilSilent } from '../../lib/git/watchdog.ts';
import { eventually, LIBRA } from '../support/sandbox.ts';
import { serveGit } from './http.ts';
import { changes, refOf, team } from './team.ts';

const numbered = (count, name = 's') => Array.from({ length: count }, (_, i) => ({ id: `${name}${i}` }));
const bulky = (id, bytes) => ({ id, files: { 'bulk.txt': randomBytes(bytes).join(' ') } });

function script(project, path, text) {
  project.write(path, `#!/bin/sh\n${text}\n`);
  chmodSync(project.path(path), 0o755);
  return project.path(path);
}

/** A stand-in for ssh, which reaches no host. */
function useSsh(clone, text) {
  clone.git('config', 'core.sshCommand', script(clone, '../ssh', text));
  clone.git('config', 'ssh.variant', 'simple');
  clone.git('remote', 'set-url', 'origin', `mock.invalid:${clone.path('../remote.git')}`);
}

const watched = (clone, args, silenceMs) =>
  tryGitUntilSilent(clone.repository, args, { silenceMs, trafficLog: clone.path('traffic') });

const hasEnded = (pid) => /^Z?$/.test(spawnSync('ps', ['-o', 'state=', '-p', pid.trim()]).stdout.toString().trim());

test('a host that declines a whole push for one session gets the others, and its whole message is shown', async () => {
  using crew = team();
  const { a, remote } = crew;
  a.plant(numbered(60), { id: 'bad' });
  const message = 'Push declined\n\nTo allow it, follow https://host.invalid/unblock/1';
  script(remote, 'hooks/pre-receive', `! grep -q ${refOf('bad')} || { echo '${message}'; exit 1; }`);

  const { sessions, failed } = await a.push();

  assert.is(sessions.length, 60);
  assert.equal(
    failed.map(({ id, reason }) => [id, reason]),
    [['bad', `the remote refused it: [remote rejected] (pre-receive hook declined): ${message}`]],
  );
});

test('a pack that is too large for the host keeps only its own session back', async () => {
  using crew = team();
  const { a, remote } = crew;
  a.plant(numbered(3), bulky('large', 200_000));
  remote.git('config', 'receive.maxInputSize', '20000');

  const { sessions, failed } = await a.push();

  assert.equal([sessions.length, failed.map(({ id }) => id)], [3, ['large']]);
  assert.match(failed[0].reason, 'exceeds maximum allowed size');
});

test('so does one that a proxy turns away', async () => {
  using crew = team();
  const { a, box } = crew;
  using server = await serveGit(box.root, box.env);
  a.git('remote', 'set-url', 'origin', `${server.url}/remote.git`);
  a.plant(numbered(3), bulky('large', 50_000));
  server.intercept = ({ headers }, response) => headers['content-length'] > 20_000 && response.writeHead(413).end();

  const { sessions, failed } = await a.push();

  assert.equal([sessions.length, failed.map(({ id }) => id)], [3, ['large']]);
  assert.match(failed[0].reason, '413');
});

test('a host that declines everything is not asked about every session, but is asked about the newest', async () => {
  using crew = team();
  const { a, remote } = crew;
  a.plant(numbered(200));
  await a.say('z-new', 'hello');
  script(remote, 'hooks/pre-receive', `echo >> pushes; ! grep -qv ${refOf('z-new')} || { echo closed; exit 1; }`);

  const { sessions, failed } = await a.push();

  assert.equal([changes({ sessions }), failed.length], [['z-new new'], 200]);
  assert.ok(failed.every(({ reason }) => reason.endsWith('closed')));
  assert.ok(remote.read('pushes').length < 60);
});

test('many sessions go in several pushes', async () => {
  using crew = team();
  const { a, remote } = crew;
  a.plant(numbered(4001));
  script(remote, 'hooks/pre-receive', 'grep -c . >> sizes');

  await a.push();

  assert.equal([remote.read('sizes'), remote.traces()], ['4000\n1\n', a.traces()]);
});

test('a silent transport is given up, and all that it started is ended', async () => {
  using crew = team();
  const { a } = crew;
  useSsh(a, `trap '' TERM; sleep 100 & echo $! > pid; wait`);

  assert.is(await watched(a, ['ls-remote', 'origin'], 1500), 'silent');

  await eventually(() => hasEnded(a.read('pid')), 'the transport to end', 5000);
});

test('a transport does not outlive a libra that is killed', async () => {
  using crew = team();
  const { a } = crew;
  useSsh(a, 'sleep 0.2; echo $$ > pid.new; mv pid.new pid; exec sleep 100');
  const libra = spawn(process.execPath, [LIBRA, 'agent', 'pull'], { cwd: a.dir, env: a.env, stdio: 'ignore' });
  await eventually(() => existsSync(a.path('pid')));

  libra.kill('SIGKILL');

  await eventually(() => hasEnded(a.read('pid')), 'the transport to end', 5000);
});

test('a slow fetch goes on, though git prints nothing', async () => {
  using crew = team();
  const { a, remote } = crew;
  remote.plant(bulky('s', 600_000));
  const trickle = 'while dd bs=16k count=1 of=piece 2>/dev/null; [ -s piece ]; do cat piece; sleep 0.08; done';
  useSsh(a, `unset GIT_TRACE_PACKET GIT_TRACE_PACKFILE; sh -c "$2" | ${trickle}`);

  const result = await watched(a, ['fetch', '--quiet', 'origin', refOf('s')], 2000);

  assert.equal([result.status, result.stderr], [0, '']);
});

test.run();
