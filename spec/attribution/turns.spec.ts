import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { commandsOf } from '../../lib/text/shell.ts';
import { commandChanges } from '../../lib/evidence/turn-patch.ts';
import { SnapshotSession } from '../support/checkpoints.ts';
import { sandbox } from '../support/sandbox.ts';
import { authors, code, existing, read, text } from './support.ts';

const play = (project, work) => new SnapshotSession(project, { id: 'A' }).play('Work', work);

test("a command's change counts; what a person typed during the turn does not", async () => {
  using project = sandbox();
  existing(project, { 'app.js': text(code('old')) });
  await play(project, async (session) => {
    project.write('app.js', text('// the outcome, typed and read', code('old')));
    await read(session, 'app.js');
    project.write('app.js', text('// typed later') + project.read('app.js'));
    await session.shell("sed -i 's/oldResult/outcome/' app.js");
    await sleep(20);
    project.write('mine.js', text(code('mine')));
    await session.shell('cat mine.js');
  });
  project.commit();
  assert.is((await authors(project, 'app.js')) + (await authors(project, 'mine.js')), '...AA.....');
});

test("a generator's files count, and a person's file from between two commands does not", async () => {
  using project = sandbox();
  existing(project, { 'generate.sh': 'sleep 0.03; seq 1000 1003 > numbers.txt\n' });
  await play(project, async (session) => {
    await session.shell('sh generate.sh');
    await sleep(20);
    project.write('mine.js', text(code('mine')));
    await sleep(20);
    await session.shell('node --version');
  });
  project.commit();
  assert.is((await authors(project, 'numbers.txt')) + (await authors(project, 'mine.js')), 'AAAA....');
});

test('a rewrite of a file that no tool read leaves the lines from before the turn to the person', async () => {
  using project = sandbox();
  project.write('app.js', text(code('person')));
  await play(project, (session) => session.write('app.js', text(code('person'), code('agent'))));
  project.commit();
  assert.is(await authors(project, 'app.js'), '....AAAA');
});

test('what the agent merged or took from the stash gets no session', async () => {
  using project = sandbox();
  project.git('switch', '--quiet', '--create', 'theirs');
  existing(project, { 'theirs.js': text(code('teammate')) });
  project.git('switch', '--quiet', 'main');
  project.write('stashed.js', text(code('stashed')));
  project.git('stash', '--quiet', '--include-untracked');
  await play(project, (session) => session.shell('git stash pop && git merge --squash theirs && node --version'));
  project.commit();
  assert.is((await authors(project, 'theirs.js')) + (await authors(project, 'stashed.js')), '........');
});

test('a change belongs to the command that ran when it was made, if that command can write', () => {
  const time = (second) => new Date(second * 1000).toISOString();
  const causeOf = (changedAt, ...scripts) => {
    const calls = scripts.map((script, index) => {
      const at = (index + 1) * 10_000;
      return { call: script, at, end: at + 5000, commands: commandsOf(script) };
    });
    const checkpoint = {
      started_at: time(1),
      at: time(99),
      changed_at: changedAt && { 'src/a.js': time(changedAt) },
      text: 'diff --git a/src/a.js b/src/a.js\n--- a/src/a.js\n+++ b/src/a.js\n@@ -1 +1 @@\n-old\n+new\n',
    };
    return commandChanges(checkpoint, calls, new Map())[0]?.call.call;
  };
  const [sed, python] = ['cd src && sed -i s/a/b/ a.js', `python3 -c "open('src/a.js', 'w').write(x)"`];

  assert.is(causeOf(12, 'npm run generate', 'npm test'), 'npm run generate');
  assert.is(causeOf(17, 'npm run generate', 'npm test'), undefined);
  assert.is(causeOf(12, 'sleep 5; cat src/a.js 2>/dev/null'), undefined);
  assert.is(causeOf(12, 'git pull && npm install'), undefined);
  assert.is(causeOf(12, 'npm run format'), undefined);
  assert.is(causeOf(12, 'cp old.js src/a.js'), undefined);
  assert.is(causeOf(12, 'echo one line >> src/a.js'), undefined);
  assert.is(causeOf(22, 'git checkout -b work', 'make'), 'make');
  assert.is(causeOf(12, sed), sed);
  assert.is(causeOf(17, sed), undefined);
  assert.is(causeOf(undefined, python, 'npm test'), python);
  assert.is(causeOf(undefined, 'npm run generate'), undefined);
});

test.run();
