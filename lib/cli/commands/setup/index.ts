import type { Commands } from '../../command.ts';
import { DisableCommand } from './disable.ts';
import { EnableCommand } from './enable.ts';

export const setupCommands: Commands = [EnableCommand, DisableCommand];
