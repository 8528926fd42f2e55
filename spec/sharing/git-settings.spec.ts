import { chmodSync, existsSync, rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { changes, Clone, refOf, team } from './team.ts';

const failure = (promise) =>
  promise.then(
    () => assert.unreachable(),
    (error) => error,
  );

test("push and pull obey none of the settings meant for branches, and change none of the clone's state", async () => {
  using crew = team();
  const { a, b, remote, box } = crew;
  for (const name of ['one', 'two']) {
    a.write(name, name);
    a.commit(name);
  }
  a.git('push', '--quiet', 'origin', 'main');
  remote.git('config', 'uploadpack.allowFilter', 'true');
  box.git('clone', '--quiet', '--depth=1', '--filter=blob:none', `file://${remote.dir}`, '../thin');
  const thin = new Clone(box.path('../thin'), box.env);
  remote.git('tag', 'theirs', 'main');
  thin.git('tag', '--annotate', '--message', 'mine', 'mine');
  thin.write('.git/hooks/pre-push', '#!/bin/sh\nexit 1\n');
  chmodSync(thin.path('.git/hooks/pre-push'), 0o755);
  const settings = [
    '[push]\nfollowTags = true\nrecurseSubmodules = on-demand\npushOption = deploy',
    '[fetch]\nprune = true\npruneTags = true\nrecurseSubmodules = true',
    '[remote "origin"]\nmirror = true\ntagOpt = --tags\nfetch = +refs/libra/*:refs/tracked/*',
    '[core]\nlogAllRefUpdates = always\n[gc]\nauto = 1\nautoPackLimit = 1\nautoDetach = false\n',
  ];
  thin.write('.git/config', thin.read('.git/config') + settings.join('\n'));
  const state = () => [
    ...[thin, remote].map((side) => side.git('for-each-ref').replaceAll(/^.*refs\/libra\/traces.*\n/gm, '')),
    ...['config', 'shallow', 'packed-refs'].map((name) => thin.read(`.git/${name}`)),
  ];
  const before = state();
  await Promise.all([b.say('theirs', 'from b'), thin.say('mine', 'from thin')]);
  await b.push();

  assert.equal([changes(await thin.push()), changes(await thin.pull())], [['mine new'], ['theirs new']]);

  assert.equal(state(), before);
  assert.not.ok(['FETCH_HEAD', 'logs/refs/libra'].some((name) => existsSync(thin.path('.git', name))));
  rmSync(remote.dir, { recursive: true });
  assert.equal(await thin.prompts('theirs'), ['from b']);
});

test('a push looks at, and writes to, each push address and not the fetch address', async () => {
  using crew = team();
  const { a, remote } = crew;
  const targets = ['one.git', 'two.git'].map((name) => crew.make(name, '--bare'));
  await a.say('s', 'hello');
  await a.push();
  for (const { dir } of targets) a.git('remote', 'set-url', '--add', '--push', 'origin', dir);

  assert.equal(changes(await a.push()), ['s new', 's new']);
  assert.equal(
    targets.map((target) => target.traces()),
    [remote.traces(), remote.traces()],
  );
});

test('a URL is rewritten once', async () => {
  using crew = team();
  const { a, remote } = crew;
  const stem = remote.dir.replace('.git', '');
  a.git('remote', 'set-url', 'origin', stem);
  a.git('config', `url.${remote.dir}.insteadOf`, stem);
  await a.say('s', 'hello');

  assert.equal((await a.push()).urls, [remote.dir]);
  assert.is(remote.traces(), a.traces());
});

test('a private remote gets the traces, and a checkout without the setting does not fall back to origin', async () => {
  using crew = team();
  const { a, remote } = crew;
  const hidden = crew.make('private.git', '--bare');
  await a.say('s', 'hello');
  a.write('.libra.json', JSON.stringify({ remote: hidden.dir }));
  assert.is((await failure(a.push())).code, 'no-remote', 'a committed file cannot give an address');

  a.git('remote', 'add', 'traces', hidden.dir);
  a.write('.libra.json', '{"remote": "traces"}');
  await a.push();
  rmSync(a.path('.libra.json'));

  assert.match((await failure(a.push())).message, 'traces go to "traces"');
  assert.equal([hidden.traces(), remote.traces()], [a.traces(), '']);
});

test('a push of one session sends and fetches no other, and a dry run changes nothing', async () => {
  using crew = team();
  const { a, b, remote } = crew;
  await a.say('shared', 'start');
  await a.push();
  await b.pull();
  await Promise.all([b.say('shared', 'said by b'), a.say('chosen', 'code QX-123456'), a.say('kept', 'private')]);
  await b.push();
  a.rules('QX-\\d+');
  const before = [a.traces(), remote.traces()];

  const { stdout } = await a.libra(['agent', 'push', '--dry-run']);
  assert.match(
    stdout,
    `Would push 2 sessions to origin (${remote.dir}):\n  new, redacted  chosen  code [REDACTED:custom]\n`,
  );
  assert.equal([a.traces(), remote.traces()], before);

  assert.equal(changes(await a.push({ ids: ['cho'] })), ['chosen new']);
  assert.not.match(remote.everythingStored(), /private|QX-123456/);
  assert.not.match(a.everythingStored(), 'said by b');
});

test('a ref that the remote refuses is reported, and the others go', async () => {
  using crew = team();
  const { a, remote } = crew;
  await Promise.all([a.say('good', 'one'), a.say('bad', 'two')]);
  remote.write('hooks/update', `#!/bin/sh\n[ "$1" != ${refOf('bad')} ] || { echo against policy; exit 1; }\n`);
  chmodSync(remote.path('hooks/update'), 0o755);

  const { status, stdout, stderr } = await a.libra(['agent', 'push']);

  assert.is(status, 1);
  assert.match(stdout, 'new  good');
  assert.match(stderr, /not pushed: bad: the remote refused it: .*against policy/);
});

test.run();
