import type { Commands } from '../../command.ts';

export const attributionCommands: Commands = [];
