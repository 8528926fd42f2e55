import { tryParseJson } from '../../support/json.ts';
import { textOf } from '../content.ts';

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
