// SQLite loads this module too, and it must come from Node's code cache, which the flags below would make V8 reject.
import 'node:crypto';
import { setFlagsFromString } from 'node:v8';

// Node 20's V8 checks all of SQLite before it runs any, and starts to optimise it at the first query. The process waits
// for that at exit, which doubles the time of a short command. With these flags, only long work gets optimised code.
const IS_NEEDED = process.versions.v8.startsWith('11.3.');
if (IS_NEEDED) setFlagsFromString('--wasm-lazy-validation --wasm-tiering-budget=2000000000');

/** V8 rejects cached code while any flag differs from when the code was cached. */
export function restoreFlags(): void {
  if (IS_NEEDED) setFlagsFromString('--no-wasm-lazy-validation --wasm-tiering-budget=1800000');
}
