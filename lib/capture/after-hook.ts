import { setTimeout as sleep } from 'node:timers/promises';
import { findAgent } from '../agents/registry.ts';
import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { tidy } from '../store/tidy.ts';
import { TraceStore } from '../store/trace-store.ts';
import { catchUp, trySeal } from './catch-up.ts';

/** All the work that a hook leaves to its detached process. */
export async function sealAfterHook(repository: Repository, session: SessionKey): Promise<void> {
  using store = new TraceStore(repository);
  await trySeal(store, session);
  const lagMs = (await findAgent(session.agent)?.transcripts?.())?.lagMs;
  if (lagMs) await sleep(lagMs);
  await catchUp(store, { wait: false });
  await tidy(store);
}
