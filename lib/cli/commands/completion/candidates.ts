import { Cli } from 'clipanion';
import { agents } from '../../../agents/registry.ts';
import type { Commands, LibraContext } from '../../command.ts';
import { commandsUnder, findCommand } from '../../help.ts';

const GLOBAL_FLAGS = ['--json', '--quiet', '--help'];

/**
 * What may follow the words typed so far, the last of which is being completed. With none, the shell offers files.
 * `sessionIds` is called only where a session is expected.
 */
export async function candidatesFor(
  words: readonly string[],
  commands: Commands,
  sessionIds: () => Promise<readonly string[]>,
): Promise<string[]> {
  const typed = words.slice(0, -1).filter((word) => !GLOBAL_FLAGS.includes(word));
  const current = words.at(-1) ?? '';
  const all = await everyCandidate(typed, current, commands, sessionIds);
  return [...new Set(all)].filter((candidate) => candidate.startsWith(current));
}

async function everyCandidate(
  typed: readonly string[],
  current: string,
  commands: Commands,
  sessionIds: () => Promise<readonly string[]>,
): Promise<readonly string[]> {
  const command = findCommand(commands, typed);
  if (!command) return commandsUnder(commands, typed).flatMap(({ paths }) => paths?.[0]?.[typed.length] ?? []);

  const { usage = '', options = [] } = Cli.from<LibraContext>([command]).definitions()[0] ?? {};
  const flags = options.map(({ definition }) => definition.split(' '));
  const previous = typed.at(-1) ?? '';
  if (previous === '--agent') return agents.map(({ name }) => name);
  if (previous === '--session') return sessionIds();
  if (flags.some(([names = '', value]) => value !== undefined && names.split(',').includes(previous))) return [];
  if (current.startsWith('-')) return [...flags.flatMap(([names = '']) => names.split(',')), ...GLOBAL_FLAGS];
  return /\bsession (?!list)|\b(?:push|pull)\b/.test(usage) ? sessionIds() : [];
}
