import type { RedactedEvent } from '../../model/event.ts';

/** The machine that a record was made on, as far as privacy needs to know it. */
export interface Site {
  /** Undefined if nothing tells where another machine's home folder was. */
  readonly home: string | undefined;
  /** It is this machine, so its files can be looked at. */
  readonly isLocal: boolean;
  /** The session was started outside this repository, and only visits it. */
  readonly isVisited?: boolean;
  /** The work trees of this repository there that may hold these paths. */
  rootsFor(paths: readonly string[], cwd: string): readonly string[];
}

/** A record on its way into a session, with where it was made. */
export interface SitedRecord {
  readonly record: RedactedEvent;
  readonly site: Site;
  readonly cwd: string;
}
