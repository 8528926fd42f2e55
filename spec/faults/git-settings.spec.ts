import { chmodSync, existsSync, rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ObjectReader } from '../../lib/git/object-reader.ts';
import { NO_FETCH, tryGit } from '../../lib/git/run.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { sandbox } from '../support/sandbox.ts';

const SETTINGS = `
[blame]\nignoreRevsFile = missing\nshowEmail = true
[color]\nui = always\nremote = always\npush = always\ngrep = always
[core]\nfsmonitor = ../meddle\nquotePath = false\nabbrev = 4\nattributesFile = ../attributes
[diff]\norderFile = missing\nexternal = ../meddle\nnoprefix = true\nrenameLimit = 1\nalgorithm = patience
[grep]\npatternType = perl\nlineNumber = true
[hook "meddle"]\nevent = reference-transaction\ncommand = ../meddle
[i18n]\nlogOutputEncoding = UTF-16
[push]\ngpgSign = true
[submodule]\nrecurse = true
`;
const VARIABLES = {
  GIT_LITERAL_PATHSPECS: '1',
  GIT_ICASE_PATHSPECS: '1',
  GIT_DIFF_OPTS: '-u0',
  GIT_CONFIG: '/dev/null',
  GIT_TRACE: '1',
  GIT_AUTHOR_DATE: 'never',
};

test("the user's git settings and variables change no answer, fail no command and start no program", async () => {
  using project = sandbox();
  project.git('init', '--quiet', '--bare', '../remote.git');
  project.git('remote', 'add', 'origin', project.path('../remote.git'));
  await new ClaudeSession(project, { id: 'one' }).play('Greet', () =>
    project.write('é.txt', 'a warm greeting to all\n'),
  );
  project.commit('Grüße');
  const commands = [
    ['blame', 'é.txt'],
    ['why', 'HEAD'],
    ['search', 'Greet'],
    ['checkpoint', 'list'],
  ];
  const ask = (asker) => Promise.all(commands.map((command) => asker.json('agent', ...command)));
  const before = await ask(project);
  project.write('../meddle', '#!/bin/sh\ntouch "$HOME/meddled"; exit 1\n');
  project.write('../attributes', '*.txt -diff\n');
  chmodSync(project.path('../meddle'), 0o755);
  project.write('.git/config', project.read('.git/config') + SETTINGS);
  rmSync(project.path('.git/libra/cache'), { recursive: true });
  const unusual = project.at('.', VARIABLES);

  assert.equal(await ask(unusual), before);
  assert.is((await unusual.json('agent', 'push', '--yes')).sessions.length, 1);
  await unusual.json('agent', 'clean', '--older-than', '0d', '--yes');
  assert.is((await unusual.json('agent', 'pull', 'one')).sessions.length, 1);
  assert.not.ok(existsSync(project.path('../home/meddled')));
});

test('what a partial clone lacks is not fetched, even by a git that ignores GIT_NO_LAZY_FETCH', async () => {
  using project = sandbox();
  project.git('config', 'uploadpack.allowFilter', 'true');
  project.git('clone', '--quiet', '--no-checkout', '--filter=blob:none', `file://${project.dir}`, '../thin');
  const [{ repository }, oid] = [project.at('../thin'), project.git('rev-parse', 'HEAD:README.md')];
  const reader = new ObjectReader(repository);

  const { status } = await tryGit(repository, ['cat-file', '-p', oid], {
    env: { ...NO_FETCH, GIT_NO_LAZY_FETCH: '0' },
  });
  const [blob, commit] = await Promise.all([reader.read(oid), reader.read('HEAD')]).finally(() => reader.close());

  assert.equal([status, blob, commit.type], [128, undefined, 'commit']);
});

test.run();
