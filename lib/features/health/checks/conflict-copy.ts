import { join } from 'node:path';
import { moveRefs } from '../../../git/refs.ts';
import type { Repository } from '../../../git/repository.ts';
import { hasCode } from '../../../model/errors.ts';
import { isTombstone } from '../../../model/summary.ts';
import { summaryOf, tallyOf } from '../../../model/tally.ts';
import { commitSession } from '../../../store/commit.ts';
import { refOf } from '../../../store/layout.ts';
import { withSessionLock } from '../../../store/lock.ts';
import { TraceStore, type Manifest, type SessionRef } from '../../../store/trace-store.ts';
import type { ConflictCopy } from '../conflict-copies.ts';
import { removeFile } from '../../../support/open-files.ts';
import { failed, repairable, type Check } from './check.ts';

const NAME = 'store';

/** What a copy has that its session lacks. */
type Comparison =
  | { readonly kind: 'nothing' | 'unreadable' | 'rewritten' }
  | { readonly kind: 'events'; readonly ours?: Manifest; readonly copy: Manifest };

export async function checkConflictCopy(store: TraceStore, { name, version, isLine }: ConflictCopy): Promise<Check[]> {
  const { repository } = store;
  const path = join(repository.commonDir, name);
  const { kind } = version ? await compare(store, version) : { kind: 'unreadable' };
  if (isLine && (kind === 'nothing' || kind === 'unreadable')) return [];
  if (!version || kind === 'unreadable') {
    const hint = 'If a file-sync program left it, let the sync finish and run doctor again. Else delete it.';
    return [failed(NAME, `${path} is among libra's refs, and leads to no session that can be read`, hint)];
  }
  const message = `${path} is a file-sync conflict copy, with another version of session ${version.id}`;
  if (kind === 'rewritten') {
    const push = `git init --bare DIR && git push DIR ${version.commit}:${refOf(version)}`;
    const pull = `libra pull --remote DIR ${version.id}`;
    const hint = `One version was scrubbed or forgotten, so a pull must merge them: run \`${push}\`, delete the copy, and run \`${pull}\`.`;
    return [failed(NAME, message, hint)];
  }
  const repair = async (): Promise<void> => {
    if ((await merge(repository, version)) && !isLine) await remove(repository, name, version.commit);
  };
  return [repairable(NAME, message, `merges it into the session${isLine ? '' : ' and removes it'}`, repair)];
}

async function compare(store: TraceStore, version: SessionRef): Promise<Comparison> {
  try {
    const head = await store.head(version);
    const [ours, copy] = [head && (await store.manifest(head)), await store.manifest(version)];
    if (!ours) return { kind: 'events', copy };
    if (isTombstone(ours.summary)) return { kind: 'nothing' };
    if (isTombstone(copy.summary)) return { kind: 'rewritten' };
    const [held, { generation }] = [new Set(ours.segments), copy.summary];
    if (generation <= ours.summary.generation && copy.segments.every((oid) => held.has(oid)))
      return { kind: 'nothing' };
    // A union with a version that was scrubbed could bring back what the scrub took out.
    return generation === 1 && ours.summary.generation === 1 ? { kind: 'events', ours, copy } : { kind: 'rewritten' };
  } catch (error) {
    if (hasCode(error, 'damaged-session', 'newer-format')) return { kind: 'unreadable' };
    throw error;
  }
}

/** Tells whether the session now has all that the copy has. */
async function merge(repository: Repository, version: SessionRef): Promise<boolean> {
  using store = new TraceStore(repository);
  return await withSessionLock(repository, version, async () => {
    const comparison = await compare(store, version);
    if (comparison.kind !== 'events') return comparison.kind === 'nothing';
    const { ours, copy } = comparison;
    if (ours) await commitUnion(store, ours, copy);
    else await moveRefs(repository, [{ ref: refOf(copy), from: undefined, to: copy.commit }], { fsync: true });
    return true;
  });
}

async function commitUnion(store: TraceStore, ours: Manifest, copy: Manifest): Promise<void> {
  const segments = [...new Set([...ours.segments, ...copy.segments])];
  const summary = summaryOf(ours, 1, tallyOf((await store.recordsIn(ours, segments)).records));
  await commitSession(store, {
    summary,
    expected: ours.commit,
    parents: [ours.commit, copy.commit],
    segments,
    records: [],
  });
}

/** git deletes a copy that it lists, which it may have packed. It cannot delete one whose name is not valid. */
async function remove(repository: Repository, name: string, commit: string): Promise<void> {
  using store = new TraceStore(repository);
  if ((await store.listing()).includes(` ${name}\n`))
    await moveRefs(repository, [{ ref: name, from: commit, to: undefined }]);
  else removeFile(join(repository.commonDir, name));
}
