export const GROUPINGS = [
  'day',
  'week',
  'month',
  'model',
  'agent',
  'branch',
  'author',
  'session',
  'repository',
] as const;

export type Grouping = (typeof GROUPINGS)[number];
