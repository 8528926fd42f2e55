import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { RecordedRoots } from '../../lib/capture/transcript/recorded-roots.ts';
import { relativeToRoots } from '../../lib/text/paths.ts';
import { sandbox } from '../support/sandbox.ts';
import { claudeRecords, importText, jsonl } from './support.ts';

/** Where the session was started, the path that a tool named, and that path in the repository. `~` is the work tree. */
const CASES = [
  ['/Users/dev/app', '/Users/dev/app/src/a.ts', 'src/a.ts'],
  ['/Users/dev/app', '/Users/dev/app/new/b.ts', 'new/b.ts'],
  ['/Users/dev/app', '/Users/dev/notes.md', undefined],
  ['/Users/dev/app/apps/api', '/Users/dev/app/apps/api/main.ts', 'apps/api/main.ts'],
  ['/Users/dev/app/apps/api', 'new.ts', 'apps/api/new.ts'],
  ['/Users/dev/app/apps/api', '../../src/a.ts', 'src/a.ts'],
  ['/Users/dev/src', '/Users/dev/src/src/a.ts', 'src/a.ts'],
  ['/Users/dev/project', '/Users/dev/project/new.ts', 'new.ts'],
  ['/Users/dev/project/project', 'new.ts', 'project/new.ts'],
  ['/Users/dev/app/.worktrees/x', '/Users/dev/app/.worktrees/x/new/b.ts', 'new/b.ts'],
  ['/Users/dev/app/.worktrees/dev/fix', 'new/b.ts', 'new/b.ts'],
  ['/Users/dev/app/.worktrees/x/apps/api', 'new.ts', 'apps/api/new.ts'],
  ['/Users/dev/app/.worktrees/x', '/Users/dev/app/src/a.ts', 'src/a.ts'],
  ['/Users/dev/.tool/worktrees/1f/app', 'new/b.ts', 'new/b.ts'],
  ['/Users/dev/.tool/worktrees/1f/app', '/Users/dev/notes.md', undefined],
  ['/Users/dev/app', '.tool/worktrees/agent-1/src/new.ts', 'src/new.ts'],
  ['/Users/dev/app', '.worktrees/dev/fix/src/a.ts', 'src/a.ts'],
  ['/Users/dev/app/.worktrees/dev/fix', '.', ''],
  ['/Users/dev/app', '.worktrees/x', ''],
  ['~/.worktrees/gone', 'new/b.ts', 'new/b.ts'],
  ['~/deleted', 'src/a.ts', 'deleted/src/a.ts'],
  ['~', '/other/project/src/a.ts', undefined],
  ['C:\\Users\\dev\\app', 'c:\\users\\dev\\app\\src\\New.ts', 'src/New.ts'],
  ['\\\\?\\C:\\dev\\app\\apps\\api', 'C:/dev/app/apps/api/main.ts', 'apps/api/main.ts'],
  ['C:\\dev\\app\\.worktrees\\x', 'src\\a.ts', 'src/a.ts'],
];

function checkout() {
  const project = sandbox({ commit: false });
  for (const file of ['src/a.ts', 'apps/api/main.ts', 'project/init.py']) project.write(file, '');
  return project;
}

test('a path is repository-relative wherever its session was recorded', () => {
  using project = checkout();
  for (const [place, path, expected] of CASES) {
    const cwd = place.replace('~', project.dir);
    const roots = new RecordedRoots(project.dir, [project.dir], cwd).of([path], cwd);
    assert.is(relativeToRoots(path, roots, cwd), expected, `${path} in ${place}`);
  }
});

test('an imported session that moved to another clone keeps its files, and not those of another project', async () => {
  using project = checkout();
  const say = claudeRecords('s', '/Users/dev/app/apps/api');
  const records = [
    ...say.tool('Edit', { file_path: '/Users/dev/app/apps/api/main.ts' }),
    ...say.tool('Edit', { file_path: '/home/dev/clone/src/a.ts' }, '', { cwd: '/home/dev/clone' }),
    ...say.tool('Edit', { file_path: '/home/dev/blog/post.md' }, '', { cwd: '/home/dev/blog' }),
  ];

  const { events } = await importText(project, 's', jsonl(records));

  assert.equal(
    events.flatMap(({ files = [] }) => files),
    ['apps/api/main.ts', 'src/a.ts'],
  );
});

test.run();
