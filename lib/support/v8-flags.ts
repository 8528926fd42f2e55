import { builtin } from './builtins.ts';

/** Each flag's tuned setting, and its usual one in Node 20. */
type Flags = readonly (readonly [tuned: string, usual: string])[];

/**
 * Tunes Node 20's V8 until the result is disposed of; later versions have other defaults, and are left alone.
 * The flags must go back soon, because V8 rejects cached code, libra's and Node's own, while any flag differs.
 */
export function tuneV8(flags: Flags): Disposable {
  const apply = (setting: 0 | 1): void => {
    if (!process.versions.v8.startsWith('11.3.')) return;
    for (const flag of flags) builtin('node:v8').setFlagsFromString(flag[setting]);
  };
  apply(0);
  return { [Symbol.dispose]: () => apply(1) };
}

/** Collects garbage sooner. V8 would let it grow to several times what is in use. */
export function withSmallHeap(): Disposable {
  return tuneV8([['--heap-growing-percent=30', '--heap-growing-percent=0']]);
}

/** By this time a process has loaded its code, and has more work than is usual. */
const LONG_RUN_MS = 2000;

export function withSmallHeapIfLong(): Disposable {
  let tuned: Disposable | undefined;
  const timer = setTimeout(() => (tuned = withSmallHeap()), LONG_RUN_MS).unref();
  return {
    [Symbol.dispose]() {
      clearTimeout(timer);
      tuned?.[Symbol.dispose]();
    },
  };
}
