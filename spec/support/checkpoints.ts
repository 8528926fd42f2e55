import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { findCheckpoint } from '../../lib/features/checkpoints/find.ts';
import { listCheckpoints } from '../../lib/features/checkpoints/list.ts';
import { openCheckpoints } from '../../lib/features/checkpoints/open.ts';
import { recordCheckpoints } from '../../lib/capture/checkpoints.ts';
import { listPending } from '../../lib/snapshots/pending.ts';
import { revert } from '../../lib/features/checkpoints/rewind/revert.ts';
import { rewind } from '../../lib/features/checkpoints/rewind/rewind.ts';
import { readFailures } from '../../lib/store/failures.ts';
import { TraceStore } from '../../lib/store/trace-store.ts';
import { journal, ofKind } from './capture.ts';
import { ClaudeSession } from './claude-session.ts';

/** Lets the clock that stamps files move on. */
export const tick = () => sleep(12);

/** A session whose snapshots are taken in this process. `meanwhile` runs once, between a hook and its snapshot. */
export class SnapshotSession extends ClaudeSession {
  meanwhile;

  line(type, content, fields) {
    return super.line(type, content, { timestamp: new Date().toISOString(), ...fields });
  }

  async hook(verb, fields) {
    await tick();
    journal(this.project, 'claude', verb, this.payload(fields), new Date().toISOString());
    if (verb === 'tool-use' && listPending(this.project.repository).length === 0) return;
    await tick();
    await this.meanwhile?.();
    this.meanwhile = undefined;
    const { repository } = this.project;
    using store = new TraceStore(repository);
    for (const { pid } of listPending(repository)) await recordCheckpoints(store, pid);
    assert.equal(readFailures(repository), []);
    if (verb !== 'prompt') await this.seal();
  }

  /** The session's checkpoint events, oldest first. */
  async checkpoints() {
    await this.seal();
    return ofKind((await this.read()).events, 'checkpoint');
  }

  /** Plays a turn, and gives its checkpoint event. */
  async checkpoint(work, prompt = 'Work') {
    await this.play(prompt, work);
    return (await this.checkpoints()).at(-1);
  }
}

export async function listed(project, filter = {}) {
  using checkpoints = await openCheckpoints(project.repository);
  return (await listCheckpoints(checkpoints, filter)).checkpoints;
}

export async function rewound(project, id, options) {
  using checkpoints = await openCheckpoints(project.repository);
  return await rewind(checkpoints, await findCheckpoint(checkpoints, id), {
    before: false,
    apply: true,
    ...options,
  });
}

export async function reverted(project, id, options) {
  using checkpoints = await openCheckpoints(project.repository);
  return await revert(checkpoints, await findCheckpoint(checkpoints, id), { apply: true, ...options });
}

/** Every file and link under a folder but `.git`, with its mode and bytes. Names are bytes too. */
export function treeOf(root, folder = '') {
  const at = (path) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
  const tree = {};
  for (const name of readdirSync(at(folder), 'latin1').sort()) {
    const path = folder + name;
    const stats = lstatSync(at(path));
    if (path === '.git') continue;
    if (stats.isDirectory()) Object.assign(tree, treeOf(root, `${path}/`));
    else tree[path] = `${stats.mode.toString(8)} ${(stats.isFile() ? readFileSync : readlinkSync)(at(path), 'latin1')}`;
  }
  return tree;
}

/** The error that `promise` must reject with. */
export function refusal(promise) {
  return promise.then(
    () => assert.unreachable('it was not refused'),
    (error) => error,
  );
}

/** Enough committed bytes that a snapshot borrows from HEAD rather than copying. */
export function addBallast(project) {
  project.write('ballast.bin', Buffer.alloc(3 * 1024 * 1024));
}
