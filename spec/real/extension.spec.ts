import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { hook, withExtension } from '../extension/support.ts';
import { drive } from './drivers/drive.ts';

/** Longer than the time limit, and shorter than every tool's default, so only the declared limit can cut it off. */
const SLEEP_SECONDS = 8;

const note = (name) => `sh "\${extensionRoot}/scripts/note.sh" ${name}`;
const HOOKS = [
  hook({ id: 'shell', matcher: 'shell', command: note('shell'), timeLimit: 20 }),
  hook({ id: 'any-tool', command: note('any-tool') }),
  hook({ id: 'prompt', event: 'UserPromptSubmit', command: note('prompt') }),
  hook({
    id: 'sleeper',
    matcher: 'shell',
    command: `${note('asleep')}; sleep ${SLEEP_SECONDS}; ${note('awake')}`,
    timeLimit: 2.5,
  }),
];
const STEPS = [{ write: 'written.txt', content: 'x\n' }, { shell: 'touch touched.txt' }, { say: 'Done.' }];

for (const target of ['claude', 'gemini', 'copilot']) {
  test(`one declaration, rendered under a path with a space, fires in the real ${target}`, async () => {
    using project = withExtension(HOOKS);
    project.write('ext/scripts/note.sh', 'cat >> "$HOME/$1.json"; echo "$1" >> "$HOME/fired"\n');
    const plugin = project.path('../my extensions', target);
    await project.json('extension', 'render', 'ext', '--out', '../my extensions');

    await drive(
      target,
      project,
      { prompt: 'Go on', steps: STEPS, plugin },
      target === 'claude' ? ['--plugin-dir', plugin] : [],
    );

    // A hook that was only abandoned would still wake.
    await sleep(SLEEP_SECONDS * 1000);
    const fired = project.read('../home/fired').trimEnd().split('\n');
    assert.equal(fired.toSorted(), ['any-tool', 'any-tool', 'asleep', 'prompt', 'shell']);
    assert.match(project.read('../home/shell.json'), 'touch touched.txt');
    assert.match(project.read('../home/prompt.json'), 'Go on');
    assert.ok(['written.txt', 'touched.txt'].every((file) => existsSync(project.path(file))));
  });
}

test.run();
