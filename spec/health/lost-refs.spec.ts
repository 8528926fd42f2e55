import { existsSync, rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFsckClean } from '../faults/support.ts';
import { Clone, refOf } from '../sharing/team.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { assertRepairs, enabled, problems } from './support.ts';

const REF = refOf('one');
const LOST = /session one has lost its ref/;
const cloneOf = (project) => new Clone(project.dir, project.env);

/** As `git filter-repo --path` does to a ref whose commits hold none of the paths. */
function dropAndPrune(project) {
  project.git('update-ref', '-d', REF);
  project.git('gc', '--quiet', '--prune=now');
}

/** Leaves the session at one version, and gives the commit of another that has a prompt of its own. */
async function diverge(clone) {
  await clone.say('one', 'Start');
  const start = clone.git('rev-parse', REF);
  await clone.say('one', 'There');
  const there = clone.git('rev-parse', REF);
  clone.git('update-ref', REF, start);
  await clone.say('one', 'Here');
  return there;
}

test('a ref that was deleted is put back while git has its commit', async () => {
  using project = await enabled();
  await cloneOf(project).say('one', 'Hello');
  const commit = project.git('rev-parse', REF);
  project.git('update-ref', '-d', REF);
  await assertRepairs(project, LOST);
  assert.is(project.git('rev-parse', REF), commit);
});

test('a session that was pruned is read again from its transcript', async () => {
  using project = await enabled();
  await new ClaudeSession(project, { id: 'one' }).play('Hello');
  dropAndPrune(project);
  await assertRepairs(project, LOST);
  assert.equal(await cloneOf(project).prompts('one'), ['Hello']);
});

test('a pulled session that was pruned comes back by the command that doctor gives', async () => {
  using project = await enabled();
  project.git('init', '--quiet', '--bare', '../remote.git');
  project.git('remote', 'add', 'origin', project.path('../remote.git'));
  new Clone(project.path('../remote.git'), project.env).plant({ id: 'one' });
  await cloneOf(project).pull();
  dropAndPrune(project);
  assert.match((await problems(project, { repair: true })).join(), /lost its ref.*`libra pull`/);
  await cloneOf(project).pull();
  assert.equal(await problems(project), []);
});

test('a session with no other copy stays a problem until it is given up', async () => {
  using project = await enabled();
  await cloneOf(project).say('one', 'Hello');
  dropAndPrune(project);
  assert.match((await problems(project, { repair: true })).join(), /git fetch BACKUP.*session forget one/);
  await project.json('agent', 'session', 'forget', 'one', '--yes');
  assert.equal(await problems(project), []);
});

for (const copy of [
  `${REF} (conflicted copy 2026-01-02)`,
  `${REF}.sync-conflict-20260102-101500-ABCDEFG`,
  `${REF}-LAPTOP`,
  REF.replace('claude-code', 'claude-code 2'),
]) {
  test(`the conflict copy "${copy}" is merged and removed`, async () => {
    using project = await enabled();
    project.write(`.git/${copy}`, `${await diverge(cloneOf(project))}\n`);
    await assertRepairs(project, /conflict copy, with another version of session one/);
    assert.equal(await cloneOf(project).prompts('one'), ['Start', 'There', 'Here']);
    assert.not.ok(existsSync(project.path('.git', copy)));
    assertFsckClean(project);
  });
}

test("a conflict copy of packed-refs is merged, and kept for the user's own refs", async () => {
  using project = await enabled();
  project.write('.git/packed-refs 2', `${await diverge(cloneOf(project))} ${REF}\n`);
  await assertRepairs(project, /packed-refs 2 is a file-sync conflict copy/);
  assert.equal(await cloneOf(project).prompts('one'), ['Start', 'There', 'Here']);
  assert.ok(existsSync(project.path('.git/packed-refs 2')));
});

test('a conflict copy never brings back what was scrubbed, and the commands that doctor gives merge it', async () => {
  using project = await enabled();
  const clone = cloneOf(project);
  const there = await diverge(clone);
  await clone.scrub('Start');
  project.write(`.git/${REF} 2`, `${there}\n`);
  assert.match((await problems(project, { repair: true })).join(), `git push DIR ${there}:${REF}`);

  project.git('init', '--quiet', '--bare', '../copy.git');
  project.git('push', '--quiet', '../copy.git', `${there}:${REF}`);
  rmSync(project.path(`.git/${REF} 2`));
  await clone.pull({ remote: '../copy.git', ids: ['one'] });

  assert.equal(await clone.prompts('one'), ['[REDACTED:custom]', 'There', 'Here']);
  assert.equal(await problems(project), []);
});

test.run();
