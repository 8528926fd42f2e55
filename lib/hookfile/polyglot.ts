// Joins commands for different shells into one, of which each shell runs only its own part. It starts with `set`,
// which is harmless in all of them.
import { NO_SEARCH_IN_CWD } from '../support/system.ts';

/** In the PowerShell part of `shOrPowerShell`, whatever the agent piped into the line, which `set` has kept. */
export const PIPED_INPUT = '${in\\}';

/**
 * `\'` is a plain quote to sh, but to PowerShell it opens or closes a string. So what is code to one is a string to
 * the other. The line has no comment and ends as one group in both, since an agent may add a here-document after it
 * or put braces around it. Neither part may hold a single quote.
 */
export function shOrPowerShell(sh: string, powerShell: string, start = 'set in'): string {
  return String.raw`${start}\''; ${powerShell}; {'; { ${sh} \'; }`;
}

export function cmdOrPowerShell(cmd: string, powerShell: string): string {
  return `${withCmd(cmd)}; ${powerShell}`;
}

/** The start of a line that cmd.exe may run too. It knows no single quotes, and ignores all that follows `rem`. */
export function withCmd(cmd: string): string {
  return `set ${NO_SEARCH_IN_CWD}=1'& ${cmd} & rem '`;
}

/**
 * Takes any two commands, and passes on their exit status. sh exits before it has read PowerShell's part. For
 * PowerShell a backslash escapes no quote, so there `<#` opens a comment around sh's part.
 */
export function scriptForBoth(sh: string, powerShell: string): string {
  return [String.raw`set shell "\" <#"`, sh, 'exit #>', powerShell, 'exit $LASTEXITCODE'].join('\n');
}
