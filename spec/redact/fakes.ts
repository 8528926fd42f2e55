import { randomSource } from './cases/generate.ts';

export const make = randomSource(7);

export const fakeToken = () => `gh${'p'}_${make('b62:36')}`;

/** A record of a tool call. */
export const call = (tool, fields = {}) => ({
  v: 1,
  id: 'tool:1',
  session_id: 'session',
  agent: 'agent',
  at: '2026-01-02T03:04:05.678Z',
  kind: 'tool-use',
  source: 'hook',
  tool: { id: '1', ...tool },
  ...fields,
});
