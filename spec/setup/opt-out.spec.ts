import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { problems, withNode } from '../health/support.ts';
import { ClaudeSession } from '../support/claude-session.ts';
import { listFolder } from '../../lib/support/files.ts';
import { addWorktree, cloneTo, fireHooks, fireInEach } from './scopes.ts';
import { machine, SHARED } from './support.ts';

/** A project whose team has committed hooks. */
async function teamProject() {
  const project = withNode(machine());
  await project.json('enable', 'claude-code', 'copilot');
  project.commit();
  return project;
}

const optedOut = async (project) =>
  (await project.json('status')).agents.filter(({ opted_out }) => opted_out).map(({ name }) => name);

test('disable --local stops one clone, in all its work trees, until it is enabled again', async () => {
  using project = await teamProject();
  await project.json('enable', '--global', 'claude-code');
  const clone = cloneTo(project, '../clone');
  const worktree = addWorktree(clone, '../fix');
  clone.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '--quiet', project.dir, 'vendor');
  clone.at('vendor').git('checkout', '--quiet', 'HEAD~');
  clone.commit();

  await worktree.json('disable', '--local');
  clone.git('clean', '-fdx');

  assert.equal(await fireInEach(clone, worktree, clone.at('vendor'), project), [0, 0, 0, 1]);
  const payload = JSON.stringify({ session_id: 'one', cwd: clone.dir, prompt: 'Go' });
  assert.match((await clone.libra(['hooks', 'claude', 'prompt'], { input: payload })).stderr, 'not recorded');
  assert.equal(listFolder(clone.repository.libraDir), ['opted-out']);
  assert.match((await clone.libra(['status'])).stdout, /^This clone has opted out of recording\. [^\n]*\n$/);
  assert.equal(await problems(clone, { repair: true }), []);

  await clone.json('enable', '--local', 'claude-code', 'copilot');
  assert.equal(await fireInEach(clone, worktree), [1, 1]);
  assert.is(clone.git('status', '--porcelain'), '');
});

test('a clone opts out and in for one agent at a time', async () => {
  using project = await teamProject();
  await project.json('disable', '--local', 'copilot');
  assert.equal(await optedOut(project), ['copilot']);
  assert.is(await fireHooks(project), 1);

  await project.json('disable', '--local');
  await project.json('enable', 'copilot');
  assert.not((await optedOut(project)).includes('copilot'));
  assert.is(await fireHooks(project), 0);

  await project.json('enable');
  assert.equal(await optedOut(project), []);
});

test('what ran while a clone had opted out is not stored later, by a reader or a repair', async () => {
  using project = await teamProject();
  const session = await new ClaudeSession(project).play('Before');
  await project.json('disable', '--local');
  for (const one of [session, new ClaudeSession(project)]) one.append(one.line('user', 'Off the record'));
  assert.equal((await project.json('status')).agents[0].missed, []);

  await sleep(20);
  await project.json('enable', 'claude-code');

  assert.equal((await project.json('status')).agents[0].missed, []);
  assert.equal(await problems(project, { repair: true }), []);
  assert.match(project.git('cat-file', '--batch-all-objects', '--batch'), 'Before');
  assert.not.match(project.git('cat-file', '--batch-all-objects', '--batch'), 'Off the record');
});

test('opting in again adds no hooks to a clone that user-wide ones record', async () => {
  using project = withNode(machine());
  await project.json('enable', '--global', 'claude-code');
  await project.json('disable', '--local');
  await project.json('enable', '--local', 'claude-code');
  assert.is(await fireHooks(project), 1);

  await project.json('disable', '--global');
  assert.is(await fireHooks(project), 0);
});

test("plain disable stops user-wide hooks here too, and says when it has changed the team's files", async () => {
  using project = await teamProject();
  await project.json('enable', '--global', 'claude-code');

  const { stdout } = await project.libra(['disable']);

  assert.match(stdout, /opted out[^]*changed tracked files.*disable --local/);
  assert.not(existsSync(project.path(SHARED)));
  assert.is(await fireHooks(project), 0);
});

test.run();
