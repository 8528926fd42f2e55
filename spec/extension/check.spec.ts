import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { checkExtension } from '../../lib/features/extension/check.ts';
import { quotingOfRoots } from '../../lib/features/extension/quoting.ts';
import { PROJECT, sandbox } from '../support/sandbox.ts';
import { hook, withExtension } from './support.ts';

test('check lists every error with its place, and exits 1', async () => {
  const hooks = [
    hook({ event: 'Stop', timeLimit: 0 }),
    hook({ event: 'UserPromptSubmit', matcher: 'shell', timeout: 5 }),
    { id: 'third', event: 'PreToolUse', matcher: 'Bash', timeLimit: '5' },
    hook({ id: 'fourth', command: 'sh ${extensionRoot}/a.sh' }),
    'true',
  ];
  using project = withExtension(hooks, { name: 'My Tool', version: undefined });

  const { status, stdout } = await project.libra(['extension', 'check', 'ext']);

  assert.is(status, 1);
  assert.equal(stdout.replaceAll('error: extension.json, ', '').trimEnd().split('\n'), [
    'line 1, column 1: version is missing',
    'line 2, column 11: name must be lower-case letters and digits, joined by hyphens',
    'line 6, column 16: hooks[0].event must be "PreToolUse" or "UserPromptSubmit", not "Stop"',
    'line 8, column 20: hooks[0].timeLimit must be above 0',
    'line 11, column 13: hooks[1].id repeats "guard"; ids must be unique',
    'line 14, column 18: hooks[1].matcher is not allowed: UserPromptSubmit takes no matcher',
    'line 15, column 18: hooks[1].timeout is not a field of a hook; those are id, event, command, powershell, matcher, timeLimit, description',
    'line 17, column 5: hooks[2].command is missing',
    'line 20, column 18: hooks[2].matcher must be "shell", not "Bash"',
    'line 21, column 20: hooks[2].timeLimit must be a number of seconds',
    'line 26, column 18: hooks[3].command has ${extensionRoot} outside double quotes, which breaks on a path with a space',
    'line 28, column 5: hooks[4] must be an object',
    'Found 12 errors.',
  ]);
});

test('the example is valid, and its gap is reported', async () => {
  using project = sandbox({ commit: false });
  const { valid, gaps } = await project.json('extension', 'check', join(PROJECT, 'docs/example-extension'));
  assert.ok(valid);
  assert.equal(
    gaps.map(({ hook: id, event, target }) => [id, event, target]),
    [['note-prompt', 'UserPromptSubmit', 'antigravity']],
  );
});

test('a BOM and CRLF change nothing, and broken JSON is an error with its place', async () => {
  using project = withExtension([hook({ event: 'Stop' })]);
  const clean = await checkExtension(project.path('ext'));
  project.write('ext/extension.json', `\ufeff${project.read('ext/extension.json').replaceAll('\n', '\r\n')}`);
  assert.equal(await checkExtension(project.path('ext')), clean);
  project.write('ext/extension.json', '{\n  "name" "demo"\n}');
  assert.match((await checkExtension(project.path('ext'))).errors[0].message, 'colon expected at line 2, column 10');
});

test("files that cannot be rendered, and one tool's own token, are errors", async () => {
  using project = withExtension([hook({ command: '"${CLAUDE_PLUGIN_ROOT}/a" "$extensionRoot/b"' })]);
  project.write('ext/hooks/hooks.json', '{}');
  symlinkSync('../../home/.gitconfig', project.path('ext/outside'));
  const { errors } = await checkExtension(project.path('ext'));
  assert.equal(
    errors.map(({ file }) => file),
    ['extension.json', 'extension.json', 'hooks/hooks.json', 'outside'],
  );
});

const QUOTING = {
  '"ROOT/a" "ROOT"/b --x="ROOT"': ['double', 'double', 'double'],
  'ROOT/a "b" ROOT': ['none', 'none'],
  '\'ROOT\' \'"ROOT"\' "\\ROOT"': ['single', 'single', 'single'],
  '"it\'s ROOT" \\"ROOT\\" "\\"ROOT"': ['double', 'none', 'double'],
  '"$(cat ROOT/a) $(cat "ROOT/b") (ROOT)"': ['none', 'double', 'double'],
  '"`cat ROOT`" \'\\\' "ROOT"': ['none', 'double'],
};

test('the quoting of each root token is read as the shell reads it', () => {
  for (const [command, expected] of Object.entries(QUOTING)) {
    assert.equal(quotingOfRoots(command.replaceAll('ROOT', '${extensionRoot}')), expected, command);
  }
});

test('whole words before a root token do not change its quoting', () => {
  const word = fc.constantFrom('a', `"it's"`, `'"'`, '\\"', "\\'", '"$(a ")")"', '`a`', '(a)', '"\\\\"');
  const property = fc.property(fc.array(word), (words) => {
    assert.equal(quotingOfRoots(`${words.join(' ')} "\${extensionRoot}" \${extensionRoot}`), ['double', 'none']);
  });
  fc.assert(property, { seed: 3 });
});

test.run();
