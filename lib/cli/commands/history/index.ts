import type { Commands } from '../../command.ts';
import { ImportCommand } from './import.ts';
import { SearchCommand } from './search.ts';

export const historyCommands: Commands = [SearchCommand, ImportCommand];
