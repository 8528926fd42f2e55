import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  // Records come in many shapes, so each thread optimises the same code again and again. Less inlining makes that cheap.
  { name: 'max-inlined-bytecode-size-cumulative', tuned: 100, usual: 920 },
  // In MB. A young generation that starts at its full size is collected less often.
  { name: 'min-semi-space-size', tuned: 16, usual: 0 },
];

/**
 * Tunes V8 for the threads of an import, until the result is disposed of. The flags must go back by the time that the
 * process exits, because the compiled code that it caches then is only accepted under the same flags.
 */
export function tuneEngine(): Disposable {
  const apply = (setting: 'tuned' | 'usual'): void => {
    for (const flag of FLAGS) setFlagsFromString(`--${flag.name}=${flag[setting]}`);
  };
  apply('tuned');
  return { [Symbol.dispose]: () => apply('usual') };
}
