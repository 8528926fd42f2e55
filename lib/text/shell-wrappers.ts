/** Programs that run the rest of their arguments as a command, each with its one-letter flags that take a value. */
const WRAPPERS = new Map(
  Object.entries({
    command: '',
    env: 'Cu',
    exec: 'a',
    nice: 'n',
    nohup: '',
    sudo: 'CDghpu',
    time: 'fo',
    timeout: 'ks',
    xargs: 'adEILnPs',
  }),
);

/** If the word at `index` is a wrapper, the index of the command that it runs. */
export function wrappedAt(words: readonly string[], index: number): number | undefined {
  const path = words[index] ?? '';
  const name = path.slice(path.lastIndexOf('/') + 1);
  const valueFlags = WRAPPERS.get(name);
  if (valueFlags === undefined) return undefined;
  let next = index + 1;
  for (let flag = words[next]; flag?.startsWith('-'); flag = words[next]) {
    next += flag.length === 2 && valueFlags.includes(flag.charAt(1)) ? 2 : 1;
  }
  // Its duration comes before the command.
  if (name === 'timeout') next++;
  return next < words.length ? next : undefined;
}
