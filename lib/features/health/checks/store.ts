import { join } from 'node:path';
import { readProgress } from '../../../capture/progress.ts';
import { listVanished } from '../../../capture/vanished.ts';
import { stage } from '../../../git/durable.ts';
import { clearOurPackedRefsLock, hasOurPackedRefsLock } from '../../../git/packed-refs.ts';
import { looseRefs } from '../../../git/peek-refs.ts';
import { usesReftable, type Repository } from '../../../git/repository.ts';
import { objectIdLength } from '../../../git/tree.ts';
import { Index } from '../../../index/index.ts';
import { findWholeCommits } from '../../../index/sessions.ts';
import { refOf, sessionOfRef, stemOf, TRACES } from '../../../store/layout.ts';
import type { TraceStore } from '../../../store/trace-store.ts';
import { mapConcurrently } from '../../../support/collections.ts';
import { removeFile } from '../../../support/open-files.ts';
import { plural } from '../../../text/wording.ts';
import { isTorn, salvage, type DamagedRef } from '../salvage.ts';
import { SessionAudit } from '../audit.ts';
import { listConflictCopies } from '../conflict-copies.ts';
import { attempt, failed, orPassed, repairable, type Check } from './check.ts';
import { checkConflictCopy } from './conflict-copy.ts';
import { checkVanished } from './vanished.ts';

const NAME = 'store';

export async function checkStore(store: TraceStore): Promise<Check[]> {
  const { repository } = store;
  const copies = await listConflictCopies(store);
  const copyNames = new Set(copies.map(({ name }) => name));
  const refs = (await store.refs()).filter((ref) => !copyNames.has(refOf(ref)));
  const torn = tornRefs(repository);
  const tornStems = new Set(torn.map(stemOf));
  const vanished = (await listVanished(store)).filter((session) => !tornStems.has(stemOf(session)));
  using index = new Index(repository);
  const whole = new Set(refs.length > 0 ? await index.use(findWholeCommits) : []);
  const audited = await mapConcurrently(refs, 64, (ref) =>
    attempt(NAME, async () => {
      const audit = await new SessionAudit(store, ref, { wasWhole: whole.has(ref.commit) }).walk(ref.commit);
      const { problems, isNewer } = audit;
      // A seal may have added a segment since the refs were listed.
      if (audit.lacksSealed(readProgress(repository, ref)) && (await store.head(ref))?.commit === ref.commit)
        problems.push('it lacks part of what was sealed here');
      if (isNewer) return [failed(NAME, `session ${ref.id} was written by a newer libra`, 'Upgrade libra.')];
      return problems.length > 0 ? [damage(repository, ref, problems)] : [];
    }),
  );
  const problems = [
    ...(await attempt(NAME, () => checkWritable(repository))),
    ...checkLock(repository),
    ...torn.map((session) => damage(repository, session, ['its ref is torn'])),
    ...audited.flat(),
    ...(await mapConcurrently(vanished, 64, (session) => checkVanished(store, session))),
    ...(await mapConcurrently(copies, 64, (copy) => checkConflictCopy(store, copy))).flat(),
  ];
  return orPassed(problems, NAME, `${plural(refs.length, 'session')}, no damage`);
}

function damage(repository: Repository, damaged: DamagedRef, [problem, ...others]: readonly string[]): Check {
  const more = others.length > 0 ? `, and ${plural(others.length, 'more fault')}` : '';
  const message = `session ${damaged.id} is damaged: ${problem}${more}`;
  return repairable(NAME, message, 'rebuilds it from what can be read', () => salvage(repository, damaged));
}

/** Reads the refs' files itself, because git leaves a torn ref out of its listings, though `git gc` fails on it. */
function tornRefs(repository: Repository): DamagedRef[] {
  const loose = usesReftable(repository) ? [] : looseRefs(repository.commonDir, TRACES);
  const idLength = objectIdLength(repository);
  return loose
    .filter((ref) => isTorn(join(repository.commonDir, ref), idLength))
    .flatMap((ref) => sessionOfRef(ref) ?? []);
}

async function checkWritable({ commonDir }: Repository): Promise<Check[]> {
  removeFile(await stage(join(commonDir, 'objects'), 'probe', 0o444));
  return [];
}

function checkLock({ commonDir }: Repository): Check[] {
  if (!hasOurPackedRefsLock(commonDir)) return [];
  const message = 'a libra that was killed left packed-refs.lock, so git cannot delete a branch';
  return [repairable(NAME, message, 'removes it', () => clearOurPackedRefsLock(commonDir))];
}
