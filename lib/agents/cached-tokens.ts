import type { Tokens } from '../model/event.ts';

/** For an agent whose count of input includes what was read from the cache and written to it. */
export function withCacheApart({ input = 0, output = 0, cache_read = 0, cache_write = 0 }: Partial<Tokens>): Tokens {
  return { input: Math.max(0, input - cache_read - cache_write), output, cache_read, cache_write };
}
