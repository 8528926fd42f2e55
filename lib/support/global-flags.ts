export interface GlobalFlags {
  readonly json: boolean;
  readonly quiet: boolean;
  /** The rest of the command line. */
  readonly args: string[];
}

/** Takes `--json` and `--quiet` from anywhere before `--`. */
export function splitGlobalFlags(argv: readonly string[]): GlobalFlags {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const options = argv.slice(0, end);
  return {
    json: options.includes('--json'),
    quiet: options.includes('--quiet') || options.includes('-q'),
    args: [...options.filter((arg) => !['--json', '--quiet', '-q'].includes(arg)), ...argv.slice(end)],
  };
}
