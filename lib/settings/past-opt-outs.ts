import * as v from 'valibot';
import { localPath, readLocal } from '../git/local.ts';
import type { Repository } from '../git/repository.ts';
import type { Infer } from '../model/schema.ts';
import { EVERY_AGENT } from './recorded.ts';

// An agent's transcript goes on while a clone has opted out, so a later seal must know which part of it to pass over.

/** A time, in milliseconds, during which a clone had opted out of these agents. */
const PastOptOut = v.object({ agents: v.array(v.string()), from: v.number(), to: v.number() });
export type PastOptOut = Infer<typeof PastOptOut>;

export function pastOptOuts(repository: Repository): PastOptOut[] {
  return readLocal(v.array(PastOptOut), localPath(repository, 'opt-outs.json')) ?? [];
}

export function wasOptedOut(optOuts: readonly PastOptOut[], agent: string, at: string): boolean {
  return optOuts.some(({ agents, from, to }) => {
    const time = Date.parse(at);
    return from <= time && time < to && (agents.includes(agent) || agents.includes(EVERY_AGENT));
  });
}
