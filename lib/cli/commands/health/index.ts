import type { Commands } from '../../command.ts';

export const healthCommands: Commands = [];
