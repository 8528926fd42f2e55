import { splitGlobalFlags } from '../../../support/global-flags.ts';
import type { Commands } from '../../command.ts';
import { AGENT_NAMES } from '../../flags.ts';
import { GLOBAL_FLAGS, signatureOf } from '../../help/signature.ts';
import { commandsUnder, findCommand, nameOf, OPTIONAL_WORD, shortPathsOf, withoutOptionalWord } from '../../lookup.ts';

/** Called only where such an id is expected. */
export type IdSource = (kind: 'session' | 'checkpoint') => Promise<readonly string[]>;

/** What may follow the words typed so far, the last of which is being completed. With none, the shell offers files. */
export async function candidatesFor(words: readonly string[], commands: Commands, ids: IdSource): Promise<string[]> {
  const { args: typed, directories } = splitGlobalFlags(words.slice(0, -1));
  if (directories.includes(undefined)) return [];
  const current = words.at(-1) ?? '';
  const all = await everyCandidate(typed, current, commands, ids);
  return [...new Set(all)].filter((candidate) => candidate.startsWith(current));
}

async function everyCandidate(
  typed: readonly string[],
  current: string,
  commands: Commands,
  ids: IdSource,
): Promise<readonly string[]> {
  const command = findCommand(commands, typed);
  const { flags = [], operand } = command ? signatureOf(command) : {};
  const { value } = flags.find(({ names }) => names.includes(typed.at(-1) ?? '')) ?? {};
  if (value) return value.placeholder === 'ID' ? ids('session') : (value.choices ?? []);
  if (current.startsWith('-')) return [...flags, ...GLOBAL_FLAGS].flatMap(({ names }) => names.at(-1) ?? []);
  if (!command) return nextWords(typed, commands);

  const name = operand?.name ?? '';
  if (name.startsWith('ID')) return ids(nameOf(command).includes('checkpoint') ? 'checkpoint' : 'session');
  if (name.startsWith('AGENT')) return AGENT_NAMES;
  return name.split('|').filter((word) => /^[a-z]+$/.test(word));
}

/** The words that can come next in a command's name. */
function nextWords(typed: readonly string[], commands: Commands): string[] {
  const position = withoutOptionalWord(typed).length;
  const words = commandsUnder(commands, typed).flatMap((command) => shortPathsOf(command)[0]?.[position] ?? []);
  return typed.length === 0 ? [OPTIONAL_WORD, ...words] : words;
}
