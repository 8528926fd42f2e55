import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { parse } from '@decimalturn/toml-patch';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { trustHash } from '../../lib/agents/codex/install-trust.ts';
import { CONFIG, disable, editJson, enable, faults, group, HOOKS, machine, readJson } from './support.ts';

const keyOf = (project, place) => `${project.path(HOOKS)}:${place}`;
const states = (project) => structuredClone(parse(project.read(CONFIG))).hooks.state;
const trust = (project, place) => `\n[hooks.state."${keyOf(project, place)}"]\ntrusted_hash = "sha256:theirs"\n`;

function secondRepository(project) {
  project.git('init', '--quiet', '../other');
  return project.at('../other');
}

test('the trust hash is the one that Codex recorded for the same hook', () => {
  const command = 'libra hooks codex stop';
  assert.is(
    trustHash({ event: 'Stop', command, handler: { type: 'command', command, timeout: 30 } }),
    'sha256:31361b53b829a7241477b8eae781b6ff1bc04abd6636bda12e0b9dc271a6c7fb',
  );
});

test("only libra's own hooks are trusted, and nothing is left to commit", async () => {
  using project = machine();
  project.write(HOOKS, JSON.stringify({ hooks: { Stop: [group('theirs')] } }));
  await enable(project, ['codex']);
  assert.equal(
    Object.keys(states(project)).filter((key) => key.includes(':stop:')),
    [keyOf(project, 'stop:1:0')],
  );
  assert.is(project.git('status', '--porcelain'), '');
});

test('trust is keyed by the real path of CODEX_HOME', async () => {
  using project = machine();
  mkdirSync(project.path('../real'));
  symlinkSync('real', project.path('../link'));
  await enable(project.at('.', { CODEX_HOME: project.path('../link') }), ['codex']);
  assert.match(project.read('../real/config.toml'), `"${project.path('../real/hooks.json')}:stop:0:0"`);
});

const DAMAGE = [
  ['untrusted', (text) => text.replace(/\[.*:stop:0:0"]\n.*\n/, '')],
  ['untrusted', (text) => text.replace('sha256:', 'sha256:0')],
  ['disabled', (text) => text.replace('trusted_hash', 'enabled = false\ntrusted_hash')],
];

test('lost trust is found, and enable mends it', async () => {
  using project = machine();
  await enable(project, ['codex']);
  const whole = states(project);
  for (const [kind, damage] of DAMAGE) {
    project.write(CONFIG, damage(project.read(CONFIG)));
    assert.equal(await faults(project, 'codex'), [kind]);
    assert.equal((await enable(project, ['codex'])).warnings, []);
    assert.equal(states(project), whole);
  }
});

test("a hook put before libra's is not trusted by the mend", async () => {
  using project = machine();
  await enable(project, ['codex']);
  editJson(project, HOOKS, ({ hooks }) => hooks.Stop.unshift(group('theirs')));
  assert.equal(await faults(project, 'codex'), ['untrusted']);
  assert.equal((await enable(project, ['codex'])).warnings, []);
  assert.is(states(project)[keyOf(project, 'stop:0:0')], undefined);
});

test("another tool's group after libra's keeps its position and trust", async () => {
  using project = machine();
  project.write(CONFIG, 'model = "gpt"\n');
  await enable(project, ['codex']);
  editJson(project, HOOKS, ({ hooks }) => hooks.Stop.push(group('theirs')));
  project.write(CONFIG, project.read(CONFIG) + trust(project, 'stop:1:0'));
  await disable(project);
  assert.equal(readJson(project, HOOKS), { hooks: { Stop: [{ hooks: [] }, group('theirs')] } });
  assert.is(project.read(CONFIG), `model = "gpt"\n${trust(project, 'stop:1:0')}`);
});

test("another tool's handler in libra's group takes its trust along", async () => {
  using project = machine();
  await enable(project, ['codex']);
  editJson(project, HOOKS, ({ hooks }) => hooks.Stop[0].hooks.push(...group('theirs').hooks));
  project.write(CONFIG, project.read(CONFIG) + trust(project, 'stop:0:1'));
  await disable(project);
  assert.equal(readJson(project, HOOKS), { hooks: { Stop: [group('theirs')] } });
  assert.equal(states(project), { [keyOf(project, 'stop:0:0')]: { trusted_hash: 'sha256:theirs' } });
});

test('the hooks stay until the last repository is disabled', async () => {
  using project = machine();
  const other = secondRepository(project);
  for (const each of [project, other]) await enable(each, ['codex']);
  const { files, notes } = await disable(project);
  assert.equal(files, [{ path: project.path('.git/libra/enabled/codex'), change: 'removed', agent: 'codex' }]);
  assert.equal(notes, [`Codex's hooks stay for ${other.dir}.`]);
  assert.equal(await faults(other, 'codex'), []);
  await disable(other);
  assert.not(existsSync(project.path('../home/.codex')));
});

test('a deleted repository does not keep the hooks', async () => {
  using project = machine();
  const other = secondRepository(project);
  for (const each of [project, other]) await enable(each, ['codex']);
  rmSync(other.dir, { recursive: true });
  assert.match((await disable(project)).notes[0], `${other.dir} is gone`);
  assert.not(existsSync(project.path(HOOKS)));
});

test('a moved repository is reported, and keeps the hooks once enabled again', async () => {
  using project = machine();
  const other = secondRepository(project);
  for (const each of [project, other]) await enable(each, ['codex']);
  renameSync(other.dir, project.path('../moved'));
  const moved = project.at('../moved');
  assert.equal(await faults(moved, 'codex'), ['stale']);
  await enable(moved, ['codex']);
  await disable(project);
  assert.equal(await faults(moved, 'codex'), []);
});

test('a BOM, which makes Codex ignore hooks.json, is found and taken off', async () => {
  using project = machine();
  await enable(project, ['codex']);
  const whole = project.read(HOOKS);
  project.write(HOOKS, `\ufeff${whole}`);
  assert.equal(await faults(project, 'codex'), ['disabled']);
  await enable(project, ['codex']);
  assert.is(project.read(HOOKS), whole);
});

test('settings that switch every hook off are reported and left alone', async () => {
  using project = machine();
  project.write(HOOKS, '{"$schema": "x"}');
  project.write(CONFIG, '[features]\nhooks = false\n');
  const { warnings } = await enable(project, ['codex']);
  assert.equal(
    warnings.map(({ kind, file }) => [kind, file]),
    [
      ['disabled', project.path(HOOKS)],
      ['disabled', project.path(CONFIG)],
    ],
  );
});

test.run();
