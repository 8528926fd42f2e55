import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { storedIds } from '../import/support.ts';
import { eventually } from '../support/sandbox.ts';
import { workspace } from '../support/workspace.ts';
import { drive } from './drivers/drive.ts';

const DRIVERS = [
  ['claude', 'claude-code', []],
  ['codex', 'codex', ['--skip-git-repo-check']],
  ['copilot', 'copilot', []],
  ['opencode', 'opencode', []],
];

const steps = [
  { shell: 'git -C docs status --short' },
  { write: 'api/route.js', content: 'export const route = "the orders route";\n' },
  { shell: `cd web && echo 'export const page = "the front page";' > page.js` },
  { say: 'Changed both.' },
];

async function assertRecorded({ api, web, docs }) {
  for (const [project, file, theirs] of [
    [api, 'route.js', 'the front page'],
    [web, 'page.js', 'the orders route'],
  ]) {
    const [id] = await eventually(() => storedIds(project).length > 0 && storedIds(project), 'the session');
    await eventually(
      async () => (await project.json('search', '--exact', 'Changed both')).matches.length > 0,
      'the reply',
    );
    assert.is((await project.json('blame', file)).lines[0].session_id, id);
    assert.is((await project.json('session', 'list', '--file', file)).sessions[0].id, id);
    assert.not.match(project.everythingStored(), theirs);
  }
  assert.equal(storedIds(docs), []);
}

for (const [driver, agent, flags] of DRIVERS) {
  const launch = (code) => drive(driver, code, { prompt: 'Change the api and the site', steps }, flags);

  test(`the real ${driver}, started above several repositories, is recorded in those that it changes`, async () => {
    using code = workspace();
    await code.json('enable', '--global', '--agent', agent);
    await launch(code);
    await assertRecorded(code);
  });

  test(`with no hooks, status counts such a session of the real ${driver}, and import gets it`, async () => {
    using code = workspace();
    await launch(code);

    assert.is((await code.api.json('status')).agents.find(({ name }) => name === agent).history, 1);
    for (const project of [code.api, code.web, code.docs]) await project.json('import');
    await assertRecorded(code);
  });
}

test.run();
