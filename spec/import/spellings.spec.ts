import { symlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { importSessions } from '../../lib/capture/import/import.ts';
import { projectFolders } from '../../lib/agents/project-folders.ts';
import { projectSlug } from '../../lib/agents/claude-code/home.ts';
import { compareText } from '../../lib/support/collections.ts';
import { relativeToRoots } from '../../lib/text/paths.ts';
import { CodexLog } from '../record/codex.ts';
import { readSession } from '../support/capture.ts';
import { sandbox } from '../support/sandbox.ts';
import { repositoryAt } from '../support/workspace.ts';
import { keepClaudeSession } from './support.ts';

const [COMPOSED, DECOMPOSED] = ['caf\u00e9', 'cafe\u0301'];

/** Each gives a repository, and another spelling of its folder `src`. */
const SPELLINGS = {
  'decomposed on disk': (box) => [repositoryAt(box, `../${DECOMPOSED}`), box.path(`../${COMPOSED}/src`)],
  'decomposed by the agent': (box) => [repositoryAt(box, `../${COMPOSED}`), box.path(`../${DECOMPOSED}/src`)],
  'through a link to the repository'(box) {
    symlinkSync(box.dir, `${box.home}/link`);
    return [box, `${box.home}/link/src`];
  },
  'through a link to a folder in it'(box) {
    symlinkSync(box.path('src'), `${box.home}/link`);
    return [box, `${box.home}/link`];
  },
};

for (const [how, arrange] of Object.entries(SPELLINGS)) {
  test(`a session is found, with its files, in a folder that is spelt ${how}`, async () => {
    using box = sandbox();
    const [project, cwd] = arrange(box);
    project.write('src/old.js', 'old\n');
    const write = (say) => say.tool('Write', { file_path: `${cwd}/a.js`, content: 'the content' }, 'File created.');
    keepClaudeSession(project, 'one', { cwd, build: (say) => [say.prompt('Write'), ...write(say)] });
    const input = '*** Begin Patch\n*** Add File: a.js\n+the content\n*** End Patch';
    const log = new CodexLog(project, { cwd }).prompt('Write');
    log.add('response_item', { type: 'custom_tool_call', name: 'apply_patch', call_id: 'a', input }).save();

    assert.is((await importSessions(project.repository)).imported, 2);

    for (const id of ['one', log.id]) {
      const [{ files, calls }] = (await readSession(project, id)).turns;
      assert.equal(files, ['src/a.js']);
      assert.match(calls[0].view.edits[0].after, 'the content');
    }
  });
}

test('case counts only where the system minds it', () => {
  assert.is(relativeToRoots('c:\\users\\dev\\App\\Src\\a.js', ['C:\\Users\\Dev\\app']), 'Src/a.js');
  assert.is(relativeToRoots('/c/users/App/a.js', ['C:\\Users\\app']), 'a.js');
  assert.is(relativeToRoots('/mnt/c/users/app/A.js', ['/mnt/c/Users/App']), 'A.js');
  assert.is(relativeToRoots('C:\\Users\\apple', ['c:\\users\\app']), undefined);
  assert.is(relativeToRoots('/srv/App/a.js', ['/srv/app']), process.platform === 'linux' ? undefined : 'a.js');
});

test("an agent's folder for a project is found whatever the case of its drive", () => {
  using box = sandbox();
  for (const name of ['c--work-app', 'C--work-App-src', 'C--work', 'C--work-apple'])
    box.write(`projects/${name}/a`, '');
  const found = projectFolders(box.path('projects'), projectSlug, ['C:\\work\\app']);
  assert.equal(found.map((path) => basename(path)).sort(compareText), ['C--work', 'C--work-App-src', 'c--work-app']);
});

test.run();
