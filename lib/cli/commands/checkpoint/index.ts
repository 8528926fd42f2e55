import type { Commands } from '../../command.ts';

export const checkpointCommands: Commands = [];
