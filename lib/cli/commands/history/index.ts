import type { Commands } from '../../command.ts';
import { ImportCommand } from './import.ts';

export const historyCommands: Commands = [ImportCommand];
