import { tryParseJson } from '../../support/json.ts';
import { textOf } from '../content.ts';

const FAILED = 'Script failed';
const COMMAND = /\bcmd["']?:\s?(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|`((?:[^`\\]|\\.)*)`)/gs;

/**
 * A code-mode script, with the shell commands that it spells out. Older rollouts have no other record of them, and they
 * tell a reader what the call did and the redactor whether it showed a credential file.
 */
export function scriptInput(script: string): unknown {
  const commands = Array.from(script.matchAll(COMMAND), ([, double, single, template]) => {
    const literal = double ?? single ?? template;
    return textOf(tryParseJson(`"${literal}"`) ?? literal);
  });
  return commands.length > 0 ? { command: commands.join('\n'), script } : script;
}

/**
 * Why a script failed; undefined if it did not. What it printed before is left out: that is its commands' output, which
 * is stored with each command, where the redactor knows what file it came from.
 */
export function scriptError(result: string): string | undefined {
  if (!result.startsWith(FAILED)) return undefined;
  const start = result.lastIndexOf('\nScript error:');
  return start < 0 ? FAILED : FAILED + result.slice(start);
}
