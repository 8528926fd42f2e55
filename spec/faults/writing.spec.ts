import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { GroupCommit } from '../../lib/capture/import/group-commit.ts';
import { moveRefs } from '../../lib/git/refs.ts';
import { EMPTY_TALLY, summaryOf } from '../../lib/model/tally.ts';
import { commitSession } from '../../lib/store/commit.ts';
import { ownPacks } from '../../lib/store/own-packs.ts';
import { tidy } from '../../lib/store/tidy.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertFsckClean, corrupt, newerGit, testIf } from './support.ts';

const FORMATS = {
  'SHA-1': { env: {} },
  'SHA-256': { init: ['--object-format=sha256'], env: {} },
  'a newer git': { env: newerGit },
  'SHA-256 and reftable': { init: ['--object-format=sha256', '--ref-format=reftable'], env: newerGit },
};

function changeOf(id, text, { commit, segments = [] } = {}) {
  const summary = { ...summaryOf({ agent: 'codex', id }, 1, EMPTY_TALLY), title: text };
  return { summary, expected: commit, parents: commit ? [commit] : [], segments, records: [{ text }] };
}

const codeOf = (promise) => promise.catch((error) => error.code);

for (const [name, format] of Object.entries(FORMATS)) {
  testIf(format.env, `with ${name}, a group and a lone seal write the same tree and history`, async () => {
    using project = sandbox(format);
    using store = new TraceStore(project.repository);
    const first = await commitSession(store, changeOf('one', 'größe'));
    const change = changeOf('one', 'done\n', first);
    const grouped = await new GroupCommit(store, 1).commit(change);
    assert.is(ownPacks(project.repository).length, 1);
    const alone = await commitSession(store, { ...change, expected: grouped.commit });

    const shapeOf = ({ commit }) => project.git('show', '--no-patch', '--format=%T %P %an %ae %s', commit);
    assert.equal([shapeOf(grouped), grouped.segments], [shapeOf(alone), alone.segments]);
    assert.is(project.git('rev-parse', `${grouped.commit}^`), first.commit);
    assert.is(project.git('show', `${alone.commit}:${first.segments[0]}.jsonl`), '{"text":"größe"}');
    assert.is(project.git('for-each-ref', '--format=%(refname)', 'refs/libra'), 'refs/libra/traces/codex/one');
    assertFsckClean(project);
  });

  testIf(format.env, `with ${name}, a ref that is not where it must be is told from other failures`, async () => {
    using project = sandbox(format);
    const [older, newer] = [project.git('rev-parse', 'HEAD'), project.commit()];
    const [ref, other] = ['refs/libra/a', 'refs/libra/b'];
    const move = (...moves) => codeOf(moveRefs(project.repository, moves));
    await move({ ref, to: newer });

    const codes = [
      await move({ ref: other, to: older }, { ref, to: older }),
      await move({ ref, from: older, to: older }),
      await move({ ref, from: older }),
      await move({ ref: other, from: older, to: newer }),
      await move({ ref, from: newer, to: '1'.repeat(newer.length) }),
    ];

    assert.equal(codes, ['ref-moved', 'ref-moved', 'ref-moved', 'ref-moved', 'git-failed']);
    assert.is(project.git('for-each-ref', '--format=%(objectname)', 'refs/libra'), newer);
  });
}

test('a session whose parent is missing or corrupt does not fail the rest of its group', async () => {
  using project = sandbox();
  using store = new TraceStore(project.repository);
  const first = await commitSession(store, changeOf('corrupt', 'One'));
  corrupt(project, first.commit);
  const group = new GroupCommit(store, 3);
  const changes = [changeOf('missing', 'Two', { commit: '1'.repeat(40) }), changeOf('corrupt', 'Two', first)];

  const results = await Promise.all(
    [...changes, changeOf('sound', 'One')].map((change) => codeOf(group.commit(change).finally(() => group.leave()))),
  );

  assert.is(results[0], 'damaged-session');
  assert.is(project.git('rev-parse', 'refs/libra/traces/codex/sound'), results[2].commit);
});

test("tidying removes the crash report of our fast-import, and not that of the user's", async () => {
  using project = sandbox();
  const reports = () => readdirSync(project.path('.git')).filter((file) => file.startsWith('fast_import_crash_'));
  const crash = (ref) =>
    spawnSync('git', ['fast-import', '--done'], { cwd: project.dir, env: project.env, input: `reset ${ref}\n\n` });
  crash('refs/heads/imported');
  const users = reports();
  crash('refs/libra/fast-import');
  assert.is(reports().length, 2);

  using store = new TraceStore(project.repository);
  await tidy(store);

  assert.equal(reports(), users);
});

test.run();
