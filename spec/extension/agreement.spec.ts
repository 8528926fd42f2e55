import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { loadTargets } from '../../lib/agents/registry.ts';
import { translate } from '../../lib/features/extension/translate.ts';
import { PROJECT, sandbox } from '../support/sandbox.ts';
import { disagreements } from './agreement.ts';

const markdown = readFileSync(join(PROJECT, 'docs/hook-targets.md'), 'utf8');
const targets = await loadTargets();
const check = (changed) => disagreements({ markdown, targets, translate, ...changed });

function edited(text, from, to) {
  assert.ok(text.includes(from), `nothing to change: ${from}`);
  return text.replace(from, () => to);
}

test('the page, the renderer and the target data agree', () => {
  assert.equal(check(), []);
});

const PAGE_EDITS = [
  ['`BeforeAgent`', '`BeforeModel`', /^gemini events/],
  ['| no counterpart |', '| `PreInvocation` |', /^antigravity events/],
  ['| no counterpart |', '| |', /^antigravity events/],
  ['| `bash` |', '| `shell` |', /^copilot matchers/],
  ['| matcher |', '| event | `Stop` | `Stop` | `Stop` | `Stop` | `Stop` |\n| matcher |', /^claude events/],
  ['`milliseconds`, whole', '`seconds`, whole', /^gemini time/],
  ['| `hooks.json` |', '| `hooks/hooks.json` |', /^copilot hookFile/],
  ['`flat`:', '`envelope`:', /^copilot form/],
  ['| Version probed | `', '| Version probed | `9', /^claude versionProbed/],
  ['## Gemini CLI', '## Another', /^targets/],
];

test('a change to the page alone fails the check', () => {
  for (const [from, to, complaint] of PAGE_EDITS)
    assert.match(check({ markdown: edited(markdown, from, to) }).at(0) ?? '', complaint);
});

const RENDERER_EDITS = [
  ['hookfile/render.ts', 'seconds * 1000', 'seconds', /^gemini hook/],
  ['hookfile/render.ts', 'matcher ?? matchAll', 'matcher', /^copilot hook PreToolUse/],
  ['hookfile/render.ts', "form === 'envelope' ||", '', /^claude hook/],
  ['features/extension/translate.ts', 'event: counterpart', 'event', /^gemini hook/],
  ['features/extension/translate.ts', 'return { files, gaps }', 'return { files, gaps: [] }', /^antigravity gaps/],
];

test("a change to the renderer's source alone fails the check", async () => {
  for (const [file, from, to, complaint] of RENDERER_EDITS) {
    using copy = sandbox({ commit: false });
    for (const part of ['lib/hookfile', 'lib/support', 'lib/features/extension', 'package.json'])
      cpSync(join(PROJECT, part), copy.path(part), { recursive: true });
    symlinkSync(join(PROJECT, 'node_modules'), copy.path('node_modules'));
    copy.write(join('lib', file), edited(copy.read(join('lib', file)), from, to));
    const changed = await import(copy.path('lib/features/extension/translate.ts'));
    const found = check({ translate: changed.translate });
    assert.match(found.at(0) ?? '', complaint);
    assert.ok(found.every((line) => line.includes('the renderer has')));
  }
});

const DATA_EDITS = {
  versionProbed: '9.9.9',
  hookFile: 'other.json',
  form: 'envelope',
  matcherForm: 'names',
  matchAll: '*',
  time: undefined,
  rootToken: null,
  matchers: { shell: 'Bash' },
  events: { PreToolUse: 'preToolUse', UserPromptSubmit: null },
};

test('a change to the target data alone fails the check', () => {
  for (const [fact, value] of Object.entries(DATA_EDITS)) {
    const changed = targets.map((target) => (target.name === 'copilot' ? { ...target, [fact]: value } : target));
    assert.match(check({ targets: changed }).at(0) ?? '', new RegExp(`^copilot ${fact}: .* the data has`));
  }
  assert.match(check({ targets: targets.slice(1) }).at(0) ?? '', /^targets/);
});

test.run();
