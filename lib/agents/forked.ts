import type { Draft } from './agent.ts';

/** The draft that names the session which this one is a fork of; none without one. */
export function forkDrafts(origin: string | undefined, at?: Draft['at']): Draft[] {
  const start = { id: 'origin', kind: 'session-start', reason: 'fork', origin };
  return origin ? [at === undefined ? start : { ...start, at }] : [];
}
