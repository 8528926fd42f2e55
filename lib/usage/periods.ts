/** The period from `since` to `until`, and the one of the same length from `previous_since` to `since`. In RFC 3339. */
export interface Periods {
  readonly previous_since: string;
  readonly since: string;
  readonly until: string;
}

/** What was committed in those periods, without merges. */
export interface CommitTotals {
  readonly commits: number;
  readonly previous_commits: number;
  /** How many of the latest commits the lines were counted in. */
  readonly examined_commits: number;
  readonly added_lines: number;
  readonly agent_lines: number;
}
