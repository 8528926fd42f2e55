import type { Commands } from '../../command.ts';
import { SessionListCommand } from './list.ts';
import { SessionShowCommand } from './show.ts';

export const sessionCommands: Commands = [SessionListCommand, SessionShowCommand];
