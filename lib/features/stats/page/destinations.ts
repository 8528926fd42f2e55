import type { SessionFilter } from '../../../index/filter.ts';
import type { Links } from '../../../pages/links.ts';

/** Where the parts of a served report lead. */
export interface Destinations {
  readonly links: Links;
  /** The list of the report's sessions that also match this. */
  sessions(narrower: SessionFilter): string;
}
