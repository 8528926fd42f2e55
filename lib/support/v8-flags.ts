import { setFlagsFromString } from 'node:v8';

/** Each flag's tuned setting, and its usual one in Node 20. */
type Flags = readonly (readonly [tuned: string, usual: string])[];

/**
 * Tunes Node 20's V8 until the result is disposed of; later versions have other defaults, and are left alone.
 * The flags must go back soon, because V8 rejects cached code, libra's and Node's own, while any flag differs.
 */
export function tuneV8(flags: Flags): Disposable {
  const apply = (setting: 0 | 1): void => {
    if (process.versions.v8.startsWith('11.3.')) for (const flag of flags) setFlagsFromString(flag[setting]);
  };
  apply(0);
  return { [Symbol.dispose]: () => apply(1) };
}
