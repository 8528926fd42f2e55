import type { Commands } from '../../command.ts';
import { StatsCommand } from './stats.ts';

export const reportCommands: Commands = [StatsCommand];
