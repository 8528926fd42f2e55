import type { Commands } from '../../command.ts';

export const sharingCommands: Commands = [];
