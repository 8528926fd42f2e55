import { scriptForBoth } from '../../hookfile/polyglot.ts';
import type { Commands } from '../../hookfile/command.ts';
import type { Target } from '../../hookfile/target.ts';
import { ROOT_TOKEN, type NeutralHook } from './schema.ts';

/** An interpreter with plain words, which means the same in sh and PowerShell. */
const PORTABLE = /^(?:node|npx|deno|bun|python3?|uvx?|ruby|pwsh) [\w "'./=:-]*$/;

/** Whether the hook can be expected to work where there is no sh. */
export function servesWindows({ command, powershell }: NeutralHook): boolean {
  return powershell !== undefined || PORTABLE.test(command.replaceAll(ROOT_TOKEN, '.'));
}

/** A hook's commands for every system, with the extension's root as the target writes it. */
export function commandsOf({ command, powershell }: NeutralHook, { rootToken, windows }: Target): Commands {
  // With the token merely left out, the shell would look for a script in the root on PATH.
  const rooted = (text: string, root = rootToken ?? '.'): string => text.split(ROOT_TOKEN).join(root);
  const sh = rooted(command);
  // PowerShell takes a quoted path for a string, unless `&` comes first.
  const own = rooted(powershell ?? command, windows?.rootToken).replace(/^(?=["'])/, powershell ? '' : '& ');
  if (windows?.field)
    return own === sh ? { command: sh } : { command: sh, windows: { field: windows.field, command: own } };
  return { command: windows && powershell ? scriptForBoth(sh, own) : sh };
}
