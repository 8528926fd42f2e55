// SQLite loads this module too, which would be slow once the flags have changed.
import 'node:crypto';
import { tuneV8 } from '../v8-flags.ts';

/**
 * Left to itself, V8 checks all of SQLite before it runs any, and starts to optimise it at the first query. The process
 * waits for that at exit, which doubles the time of a short command. V8 reads these flags whenever it first runs one
 * of SQLite's functions, so they are set around every call.
 */
export function withQuickWasm(): Disposable {
  return tuneV8([
    ['--wasm-lazy-validation', '--no-wasm-lazy-validation'],
    ['--no-wasm-dynamic-tiering', '--wasm-dynamic-tiering'],
    ['--no-wasm-tier-up', '--wasm-tier-up'],
  ]);
}

export const whileLoading = withQuickWasm();
