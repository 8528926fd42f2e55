import type { Commands } from '../../command.ts';
import { DisableCommand } from './disable.ts';
import { EnableCommand } from './enable.ts';
import { ExtensionCheckCommand, ExtensionRenderCommand, ExtensionTargetsCommand } from './extension.ts';

export const setupCommands: Commands = [
  EnableCommand,
  DisableCommand,
  ExtensionRenderCommand,
  ExtensionCheckCommand,
  ExtensionTargetsCommand,
];
