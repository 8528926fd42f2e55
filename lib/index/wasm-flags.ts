// SQLite loads this module too, which would be slow once the flags have changed.
import 'node:crypto';
import { tuneV8 } from '../support/v8-flags.ts';

// Left to itself, V8 checks all of SQLite before it runs any, and starts to optimise it at the first query. The process
// waits for that at exit, which doubles the time of a short command. With these flags, only long work is optimised.
export const wasmFlags = tuneV8([
  ['--wasm-lazy-validation', '--no-wasm-lazy-validation'],
  ['--wasm-tiering-budget=2000000000', '--wasm-tiering-budget=1800000'],
]);
