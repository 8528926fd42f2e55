import type { Commands } from '../../command.ts';
import { SessionListCommand } from './list.ts';
import { SessionResumeCommand } from './resume.ts';
import { SessionShowCommand } from './show.ts';

export const sessionCommands: Commands = [SessionListCommand, SessionShowCommand, SessionResumeCommand];
