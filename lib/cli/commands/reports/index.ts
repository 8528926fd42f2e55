import type { Commands } from '../../command.ts';

export const reportCommands: Commands = [];
