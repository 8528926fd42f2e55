import { hash } from 'node:crypto';
import { chmodSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { MAX_PATCH_BYTES } from '../../lib/snapshots/limits.ts';
import { SnapshotSession, treeOf } from '../support/checkpoints.ts';
import { sandbox } from '../support/sandbox.ts';

const everyObject = (project) => project.git('cat-file', '--batch-all-objects', '--batch');

test("git applies a turn's patch", async () => {
  using project = sandbox();
  for (const path of ['with space.txt', 'gone.txt', 'run.sh']) project.write(path, 'one\r\ntwo');
  project.commit();
  const { text } = await new SnapshotSession(project).checkpoint(() => {
    project.write('with space.txt', 'one\r\n2\r\n');
    project.write('new\n"naïve".txt', '\ufeffnew\n');
    project.write('empty', '');
    rmSync(project.path('gone.txt'));
    chmodSync(project.path('run.sh'), 0o755);
    symlinkSync('run.sh', project.path('link'));
  });
  const after = treeOf(project.dir);
  project.git('stash', '--quiet', '--include-untracked');
  project.write('../turn.patch', text);

  project.git('apply', '../turn.patch');

  assert.equal(treeOf(project.dir), after);
});

test('a key is redacted even where the patch shows only its middle', async () => {
  using project = sandbox();
  const draw = (seed) => hash('sha384', String(seed), 'base64');
  const lines = Array.from({ length: 24 }, (_, index) => draw(index));
  const pem = () => [['-----BEGIN', 'PRIVATE KEY-----'].join(' '), ...lines, '-----END PRIVATE KEY-----\n'].join('\n');
  project.write('notes.md', pem());
  const { files, text } = await new SnapshotSession(project).checkpoint(() => {
    lines[12] = draw('changed');
    project.write('notes.md', pem());
  });

  assert.equal(files, ['notes.md']);
  assert.match(text, 'only redacted values changed');
  for (const line of lines) assert.not.match(everyObject(project), line);
});

test('binaries, credential files, never-recorded paths and filtered files leave only their names', async () => {
  using project = sandbox();
  project.write('.libra.json', JSON.stringify({ redaction: { neverRecord: ['private/'] } }));
  project.write('.gitattributes', 'vault.txt filter=git-crypt\n');
  project.write('old/.gitattributes', '* filter=git-crypt\n');
  project.write('old/vault', 'unguessable old\n');
  project.write('private/moved.txt', 'unguessable moved\n');
  const paths = ['.env', 'image.png', 'private/plan.txt', 'vault.txt'];
  const { files } = await new SnapshotSession(project).checkpoint(() => {
    for (const path of paths) project.write(path, `unguessable ${path}${path.endsWith('png') ? '\0' : '\n'}`);
    rmSync(project.path('old'), { recursive: true });
    renameSync(project.path('private/moved.txt'), project.path('public.txt'));
  });

  assert.equal(files, [...paths, 'old/.gitattributes', 'old/vault', 'private/moved.txt', 'public.txt'].sort());
  assert.not.match(everyObject(project), 'unguessable');
});

test('a generated file does not crowd the others out of the capped patch', async () => {
  using project = sandbox();
  const { text } = await new SnapshotSession(project).checkpoint(() => {
    project.write('a.lock', 'a generated line\n'.repeat(30_000));
    project.write('z.ts', 'the work\n');
  });

  assert.ok(text.length < MAX_PATCH_BYTES);
  assert.match(text, 'b/a.lock\nnew file mode 100644\nFiles differ\nContent not recorded: the patch is at its limit');
  assert.match(text, '+the work');
});

test.run();
