import type { Commands } from '../command.ts';
import { sessionCommands } from './session/index.ts';
import { setupCommands } from './setup/index.ts';

/** Every command, in the order that help lists them. */
export const commands: Commands = [...setupCommands, ...sessionCommands];
