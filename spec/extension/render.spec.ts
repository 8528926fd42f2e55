import { chmodSync, existsSync, readdirSync, readlinkSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { target as antigravity } from '../../lib/agents/antigravity/target.ts';
import { renderExtension } from '../../lib/features/extension/render.ts';
import { translate } from '../../lib/features/extension/translate.ts';
import { renderHookFile } from '../../lib/hookfile/render.ts';
import { failure, readJson, snapshot } from '../setup/support.ts';
import { declareHooks, hook, withExtension } from './support.ts';

const render = (project, target, out = 'out') =>
  renderExtension({ folder: project.path('ext'), out: project.path(out), target });
const handler = (command, timeout) => ({ type: 'command', command, ...(timeout && { timeout }) });

test('one declaration is rendered for all four targets, and the gap is reported', async () => {
  using project = withExtension([
    hook({ matcher: 'shell', command: '"${extensionRoot}/a.sh"', timeLimit: 1.1 }),
    hook({ id: 'greet', event: 'UserPromptSubmit' }),
  ]);
  project.write('ext/a.sh', '#!/bin/sh\n');
  chmodSync(project.path('ext/a.sh'), 0o755);

  const { status, stdout } = await project.libra(['extension', 'render', 'ext', '--out', 'out']);

  assert.is(status, 0);
  assert.match(stdout, 'Rendered demo for Gemini CLI in out/gemini\n');
  assert.match(stdout, 'gap: "greet" (UserPromptSubmit) on antigravity');
  assert.equal(readJson(project, 'out/claude/hooks/hooks.json').hooks, {
    PreToolUse: [{ matcher: 'Bash', hooks: [handler('"${CLAUDE_PLUGIN_ROOT}/a.sh"', 1.1)] }],
    UserPromptSubmit: [{ hooks: [handler('true')] }],
  });
  assert.equal(readJson(project, 'out/gemini/hooks/hooks.json').hooks, {
    BeforeTool: [{ matcher: 'run_shell_command', hooks: [handler('"${extensionPath}/a.sh"', 1100)] }],
    BeforeAgent: [{ hooks: [handler('true')] }],
  });
  assert.equal(readJson(project, 'out/copilot/hooks.json'), {
    version: 1,
    disableAllHooks: false,
    hooks: {
      preToolUse: [
        {
          matcher: 'bash',
          ...handler('"${COPILOT_PLUGIN_ROOT}/a.sh"', 2),
          powershell: '& "${env:COPILOT_PLUGIN_ROOT}/a.sh"',
        },
      ],
      userPromptSubmitted: [handler('true')],
    },
  });
  assert.equal(readJson(project, 'out/antigravity/hooks.json'), {
    guard: { PreToolUse: [{ matcher: 'run_command', hooks: [handler('"./a.sh"', 2)] }] },
  });
  assert.equal(readJson(project, 'out/gemini/gemini-extension.json'), { name: 'demo', version: '1.0.0' });
  assert.is(statSync(project.path('out/copilot/a.sh')).mode & 0o777, 0o755);
});

test('a named map keeps lifecycle events flat', () => {
  const text = renderHookFile(antigravity, [{ name: 'mine', event: 'Stop', command: 'true' }]);
  assert.equal(JSON.parse(text), { mine: { Stop: [handler('true')] } });
});

test('a target with no grounded time unit gets no limit, and that is a gap', () => {
  const { files, gaps } = translate({ hooks: [hook({ timeLimit: 5 })] }, { ...antigravity, time: undefined });
  assert.not.match(files.get('hooks.json'), 'timeout');
  assert.match(gaps[0].reason, 'time limit is left out');
});

test('a later render updates and removes what it made, and leaves the rest', async () => {
  using project = withExtension([hook()]);
  for (const path of ['ext/old/gone.sh', 'ext/edited.sh', 'ext/.git/HEAD', 'out/notes.txt'])
    project.write(path, 'text');
  symlinkSync(project.path('ext/extension.json'), project.path('ext/link'));
  await render(project, 'copilot');
  project.write('out/edited.sh', 'by hand');
  for (const path of ['ext/old', 'ext/edited.sh']) rmSync(project.path(path), { recursive: true });
  declareHooks(project, [hook({ command: 'changed' })]);

  await render(project, 'claude-code');

  const names = ['.claude-plugin', '.libra-render.json', 'edited.sh', 'extension.json', 'hooks', 'link', 'notes.txt'];
  assert.equal(readdirSync(project.path('out')), names);
  assert.match(project.read('out/hooks/hooks.json'), 'changed');
  assert.is(readlinkSync(project.path('out/link')), 'extension.json');
});

const OBSTRUCTIONS = {
  "a file of the user's": (project) => project.write('out/copilot/hooks.json', '{}'),
  'a rendered file that was edited': async (project) => {
    await render(project);
    project.write('out/copilot/plugin.json', 'by hand');
  },
  'a symlinked folder': (project) => {
    project.write('out/gemini/notes.txt', '');
    symlinkSync(project.home, project.path('out/gemini/hooks'));
  },
  'a file where the folder should be': (project) => project.write('out', 'mine'),
};

for (const [name, obstruct] of Object.entries(OBSTRUCTIONS)) {
  test(`nothing is written when ${name} is in the way`, async () => {
    using project = withExtension([hook()]);
    await obstruct(project);
    declareHooks(project, [hook({ command: 'changed' })]);
    const before = snapshot(project);
    assert.is((await failure(render(project))).code, 'file-in-the-way');
    assert.equal(snapshot(project), before);
  });
}

test('output inside the extension is not copied into the next render', async () => {
  using project = withExtension([hook()]);
  const { files } = await render(project, undefined, 'ext/dist');
  assert.equal((await render(project, undefined, 'ext/dist')).files, files);
  assert.match((await failure(render(project, 'claude', 'ext'))).message, "the extension's own files");
});

test('render refuses an error, and only warns of bad quoting', async () => {
  using project = withExtension([hook({ event: 'Stop' })]);
  assert.match((await failure(render(project))).message, 'hooks[0].event must be');
  assert.match((await failure(render(project, 'vim'))).hints[0], 'claude, gemini, copilot, antigravity');
  assert.not(existsSync(project.path('out')));
  declareHooks(project, [hook({ command: '${extensionRoot}/a' })]);
  assert.is((await render(project, 'gemini')).warnings.length, 1);
  assert.match(project.read('out/hooks/hooks.json'), '"${extensionPath}/a"');
});

test('targets prints the correspondence, with the cell that has no counterpart', async () => {
  using project = withExtension([]);
  const { stdout } = await project.libra(['extension', 'targets']);
  assert.match(stdout, /^UserPromptSubmit +UserPromptSubmit +BeforeAgent +userPromptSubmitted +no counterpart$/m);
});

test.run();
