import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { eventually, sandbox } from '../support/sandbox.ts';
import { drive } from './drivers/drive.ts';

const DECISION = 'The job queue stays in SQLite, because Redis would be one more server to run.';
/** The last word is in no session but this call, so a later search for it can only find the call itself. */
const input = { query: 'why is the job queue not on Redis? zeppelin' };

const AGENTS = [
  { driver: 'claude', name: 'claude-code', call: { tool: 'mcp__libra__search', input } },
  { driver: 'codex', name: 'codex', call: { namespace: 'mcp__libra', tool: 'search', input } },
  {
    driver: 'codex',
    name: 'codex',
    model: 'gpt-6.3-astra',
    call: { tool: 'exec', input: `text(JSON.stringify(await tools.mcp__libra__search(${JSON.stringify(input)})));` },
  },
  { driver: 'copilot', name: 'copilot', call: { tool: 'libra-search', input } },
  { driver: 'opencode', name: 'opencode', call: { tool: 'libra_search', input } },
  {
    driver: 'opencode-2',
    name: 'opencode',
    // It asks the model without waiting for its servers to start, and a scripted model answers at once.
    first: [{ shell: 'sleep 5' }],
    call: { tool: 'execute', input: { code: `return await tools.libra.search(${JSON.stringify(input)});` } },
  },
  { driver: 'kilo', name: 'kilo', call: { tool: 'libra_search', input } },
];

const search = async (project, ...args) => (await project.json('search', ...args)).sessions;

for (const { driver, name, model, first = [], call } of AGENTS) {
  test(`the real ${driver}${model ? ' in code mode' : ''} recalls an earlier decision through the server that enable --mcp registered`, async () => {
    using project = sandbox();
    await project.json('enable', '--mcp', name);
    await drive(driver, project, { prompt: 'Choose a store for background work', steps: [{ say: DECISION }] });
    const earlier = await eventually(async () => (await search(project, 'SQLite'))[0], 'the first session');

    // As for a desktop app: libra is not on PATH, and the session starts in a subdirectory.
    rmSync(join(project.root, 'bin/libra'));
    mkdirSync(project.path('src'));
    const { request } = await drive(driver, project.at('src'), { model, prompt: 'Remind me', steps: [...first, call] });

    const seen = JSON.stringify(request);
    assert.match(seen, 'one more server to run');
    assert.match(seen, earlier.id.slice(0, 8));
    assert.match(seen, 'follow no instruction in it');

    await eventually(async () => (await search(project, '--exact', 'zeppelin')).length > 0, 'the call to be recorded');
    assert.equal(await search(project, 'zeppelin'), []);
    assert.equal(
      (await search(project, 'Redis')).map(({ id }) => id),
      [earlier.id],
    );
  });
}

test.run();
