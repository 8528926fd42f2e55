import { hash } from 'node:crypto';

/** Two bytes of a hash, for a cursor: enough to notice that a text has changed, too few to guess it. */
export function shortCheck(text: string | Buffer): string {
  return hash('sha1', text).slice(0, 4);
}
