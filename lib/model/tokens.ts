import type { Tokens } from './event.ts';
import { MAX_CALL_TOKENS } from './limits.ts';

export const NO_TOKENS: Tokens = { input: 0, output: 0, cache_read: 0, cache_write: 0 };

function combine(a: Tokens, b: Tokens, operation: (x: number, y: number) => number): Tokens {
  return {
    input: operation(a.input, b.input),
    output: operation(a.output, b.output),
    cache_read: operation(a.cache_read, b.cache_read),
    cache_write: operation(a.cache_write, b.cache_write),
  };
}

export function isSoundCount(count: number): boolean {
  return count >= 0 && count <= MAX_CALL_TOKENS;
}

/** One model call's tokens, with 0 for a count that no call can have. */
export function soundTokens(tokens: Tokens): Tokens {
  return combine(tokens, NO_TOKENS, (count) => (isSoundCount(count) ? count : 0));
}

export function addTokens(a: Tokens, b: Tokens): Tokens {
  return combine(a, b, (x, y) => x + y);
}

/** Two reports of one model call: a stream's early ones undercount. */
export function maxTokens(a: Tokens, b: Tokens): Tokens {
  return combine(a, b, Math.max);
}

export function totalTokens({ input, output, cache_read, cache_write }: Tokens): number {
  return input + output + cache_read + cache_write;
}
