import { chmodSync, lstatSync, mkdirSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CONFIG, disable, enable, failure, faults, group, HOOKS, LOCAL, machine, SHARED, snapshot } from './support.ts';

const BOTH = ['claude-code', 'codex'];
const EXCLUDE = '.git/info/exclude';
const foreign = { description: 'café', hooks: { Stop: [group('say done')], Notification: [] } };
const pretty = JSON.stringify(foreign, undefined, 2);
const toml = '# mine\nmodel = "gpt" # why\n\n[projects."/work"]\ntrust_level = "trusted"\n';
const crlf = (text) => text.replaceAll('\n', '\r\n');

const FORMS = {
  'files that are not there': [],
  'empty files': ['', '', ''],
  'blank files': ['\n', '\n', '\n'],
  'only a BOM': ['\ufeff', '\ufeff', '\ufeff'],
  'an empty object': ['{}', '[hooks.state]\n', '\n\n'],
  'an empty object with space in it': ['{ \n}\n', '# nothing\n\n\n', '#\n'],
  'an empty hooks object': ['{\n  "hooks": {}\n}\n', '[hooks]\n', ''],
  'an empty event list': ['{"hooks": {"Stop": [ ]}}', toml, ''],
  'foreign hooks and comments': [`${pretty}\n`, toml, '*.log\n'],
  'a BOM and CRLF': [`\ufeff${crlf(pretty)}\r\n`, `\ufeff${crlf(toml)}`, '*.log\r\n'],
  'tabs and no final newline': [JSON.stringify(foreign, undefined, '\t'), toml.trimEnd(), '*.log'],
  'one line': [JSON.stringify(foreign), 'model="gpt"', '# a'],
  'inline trust': [pretty, '[hooks]\nstate = { "x:stop:0:0" = { trusted_hash = "sha256:0" } } # mine\n', ''],
  'dotted trust': [pretty, 'hooks.state."x:stop:0:0".trusted_hash = "sha256:0"\n', ''],
};

for (const [form, [json, config, exclude]] of Object.entries(FORMS)) {
  test(`enable twice and disable gives back ${form}`, async () => {
    using project = machine({ commit: false });
    const files = { [SHARED]: json, [LOCAL]: json, [HOOKS]: json, [CONFIG]: config, [EXCLUDE]: exclude };
    if (json !== undefined) for (const [path, text] of Object.entries(files)) project.write(path, text);
    const original = snapshot(project);

    await enable(project, BOTH);
    const enabled = snapshot(project);
    assert.equal([...(await faults(project, 'claude')), ...(await faults(project, 'codex'))], []);
    assert.equal((await enable(project, BOTH)).files, []);
    assert.equal(snapshot(project), enabled);

    await disable(project);
    assert.equal(snapshot(project), original);
    assert.equal((await disable(project)).files, []);
  });
}

test("what libra adds is laid out like the user's file", async () => {
  using project = machine();
  const layOut = (value) => crlf(JSON.stringify(value, undefined, '\t'));
  project.write(SHARED, layOut(foreign));
  project.write(CONFIG, crlf(toml));
  await enable(project, BOTH);
  assert.is(project.read(SHARED), layOut(JSON.parse(project.read(SHARED))));
  assert.not.match(project.read(CONFIG), /[^\r]\n/);
});

test('edits made while libra was enabled stay', async () => {
  using project = machine();
  project.write(SHARED, '{\n  "model": "opus",\n  "hooks": {}\n}\n');
  project.write(CONFIG, toml);
  project.write(EXCLUDE, '*.log\n');
  await enable(project, BOTH);
  project.write(
    SHARED,
    project
      .read(SHARED)
      .replace('opus', 'haiku')
      .replace(/\n}\n$/, ',\n  "env": {}\n}\n'),
  );
  project.write(CONFIG, `${project.read(CONFIG)}\n# later\n[tui]\ntheme = "dark"\n`);
  project.write(EXCLUDE, `${project.read(EXCLUDE)}*.tmp\n`);

  await disable(project);

  assert.is(project.read(SHARED), '{\n  "model": "haiku",\n  "hooks": {},\n  "env": {}\n}\n');
  assert.is(project.read(CONFIG), `${toml}\n# later\n[tui]\ntheme = "dark"\n`);
  assert.is(project.read(EXCLUDE), '*.log\n*.tmp\n');
});

test('symlinks, modes and an empty folder are kept', async () => {
  using project = machine();
  project.write('../dotfiles/config.toml', toml);
  chmodSync(project.path('../dotfiles/config.toml'), 0o640);
  for (const folder of ['.claude', '../home/.codex']) mkdirSync(project.path(folder));
  symlinkSync('../../dotfiles/config.toml', project.path(CONFIG));
  symlinkSync('../../dotfiles/not-yet.json', project.path(HOOKS));
  const original = snapshot(project);

  await enable(project, BOTH);
  assert.ok([CONFIG, HOOKS].every((path) => lstatSync(project.path(path)).isSymbolicLink()));
  assert.is(statSync(project.path(CONFIG)).mode & 0o777, 0o640);
  assert.match(project.read('../dotfiles/not-yet.json'), 'libra hooks codex stop');

  await disable(project);
  assert.equal(snapshot(project), original);
});

test('a repository that has moved gets its bytes back', async () => {
  using project = machine();
  project.write(SHARED, '{ "hooks": { } }');
  await enable(project, ['claude']);
  renameSync(project.dir, project.path('../moved'));
  await disable(project.at('../moved'));
  assert.is(project.at('../moved').read(SHARED), '{ "hooks": { } }');
});

test("nothing from the user's settings is copied under .git", async () => {
  using project = machine();
  project.write(LOCAL, '{"env": {"KEY": "private-value"}, "hooks": {}}');
  project.write(CONFIG, 'key = "private-value"\n');
  await enable(project, BOTH);
  assert.not.match(project.everythingStored(), 'private-value');
});

const UNPARSEABLE = [
  [SHARED, '{\n  "a": 1,\n}', /line 3, column 1/],
  [LOCAL, '// note\n{}', /a comment/],
  [SHARED, '[]', /not hold a JSON object/],
  [SHARED, '{"hooks": []}', /"hooks" is not an object/],
  [HOOKS, '{"hooks": {"Stop": {}}}', /"hooks.Stop" is not an array/],
  [HOOKS, Buffer.from('\ufeff{}', 'utf16le'), /not UTF-8/],
  [HOOKS, `{"a": ${'['.repeat(100_000)}`, /nests too deeply/],
  [CONFIG, 'a = 1\nkey = "private-value', /not valid TOML at line 2, column 7$/],
  [CONFIG, 'hooks = true', /"hooks.state" is not a table/],
];

for (const [path, content, reason] of UNPARSEABLE) {
  test(`no file is changed when one cannot be parsed: ${reason.source}`, async () => {
    using project = machine({ commit: false });
    project.write(path, content);
    const original = snapshot(project);
    const error = await failure(enable(project, BOTH));
    assert.is(error.code, 'unparseable-file');
    assert.match(error.message, project.path(path));
    assert.match(error.message, reason);
    assert.equal(snapshot(project), original);
  });
}

test.run();
