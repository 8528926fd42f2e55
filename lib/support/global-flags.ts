export interface GlobalFlags {
  readonly json: boolean;
  readonly quiet: boolean;
  /** The value of each `-C`; undefined for one that has none. */
  readonly directories: readonly (string | undefined)[];
  /** The rest of the command line. */
  readonly args: string[];
}

/** Takes `--json`, `--quiet` and `-C DIR` from anywhere before `--`. */
export function splitGlobalFlags(argv: readonly string[]): GlobalFlags {
  const directories: (string | undefined)[] = [];
  const args: string[] = [];
  const rest = [...argv];
  let [json, quiet] = [false, false];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === '--') args.push(arg, ...rest.splice(0));
    else if (arg === '-C') directories.push(rest.shift());
    else if (arg === '--json') json = true;
    else if (arg === '--quiet' || arg === '-q') quiet = true;
    else args.push(arg);
  }
  return { json, quiet, directories, args };
}
