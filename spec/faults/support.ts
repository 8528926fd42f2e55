import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readlinkSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { isSystemError } from '../../lib/model/errors.ts';
import { listJournal } from '../../lib/store/journal-reader.ts';
import { listFolder, readText } from '../../lib/support/files.ts';
import { eventually } from '../support/sandbox.ts';

/** Fails on any complaint from git but a dangling object, which a killed seal may leave. */
export function assertFsckClean(project) {
  const args = ['fsck', '--strict', '--full', '--no-dangling', '--no-progress'];
  const { status, stdout, stderr } = spawnSync('git', args, { cwd: project.dir, env: project.env, encoding: 'utf8' });
  assert.equal({ status, output: (stdout + stderr).replaceAll(/^notice: .*\n/gm, '') }, { status: 0, output: '' });
}

/** The records under a session's ref, read by git alone and not folded, so that a double shows. */
export function storedRecords(project, id, agent = 'claude-code') {
  const text = project.git('grep', '-h', '-a', '', `refs/libra/traces/${agent}/${id}`, '--', ':/*.jsonl');
  return text.split('\n').map((line) => JSON.parse(line));
}

/** Every file under a folder, with its content. */
export function filesUnder(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name)).sort();
  return Object.fromEntries(paths.map((path) => [path.slice(folder.length + 1), readText(path)]));
}

export function age(path, minutes) {
  const then = new Date(Date.now() - minutes * 60_000);
  utimesSync(path, then, then);
}

/** The environment for a git that has reftable: `LIBRA_SPEC_GIT`, a bin directory, or the system's if it is new. */
export const newerGit = (() => {
  const PATH = [process.env.LIBRA_SPEC_GIT, process.env.PATH].filter(Boolean).join(delimiter);
  const [, major, minor] = /(\d+)\.(\d+)/.exec(spawnSync('git', ['version'], { env: { PATH } }).stdout.toString());
  return Number(major) > 2 || Number(minor) >= 45 ? { PATH } : undefined;
})();

/** The ids of the detached sealers that this project's hooks started: they run in its sandbox. */
export function sealersOf(project) {
  const isOurs = (pid) => {
    try {
      const isSealer = readText(`/proc/${pid}/cmdline`)?.includes('/seal.cjs\0');
      return isSealer && readlinkSync(`/proc/${pid}/cwd`).startsWith(join(project.home, '../'));
    } catch (error) {
      if (!isSystemError(error)) throw error;
      return false;
    }
  };
  return listFolder('/proc')
    .filter((name) => /^\d+$/.test(name) && isOurs(name))
    .map(Number);
}

export function sealersDone(project) {
  const isDone = () => sealersOf(project).length === 0 && listJournal(project.repository).length === 0;
  return eventually(isDone, 'the sealers to finish');
}

/** Runs `work` with the clock set back, and gives it that time. */
export async function earlier(minutes, work) {
  const { now } = Date;
  Date.now = () => now() - minutes * 60_000;
  try {
    return await work(new Date(Date.now()).toISOString());
  } finally {
    Date.now = now;
  }
}

export const objectPath = (project, name) =>
  project.path('.git/objects', project.git('rev-parse', name).replace(/../, '$&/'));

/** Cuts the end off a loose object. */
export function corrupt(project, name) {
  const path = objectPath(project, name);
  chmodSync(path, 0o644);
  truncateSync(path, statSync(path).size - 10);
}

/** Counts the spec as skipped where this machine cannot run it. */
export const testIf = (canRun, name, spec) => (canRun ? test(name, spec) : test.skip(name, spec));
