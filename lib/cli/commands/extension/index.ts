import type { Commands } from '../../command.ts';
import { ExtensionCheckCommand, ExtensionRenderCommand, ExtensionTargetsCommand } from './extension.ts';

export const extensionCommands: Commands = [ExtensionRenderCommand, ExtensionCheckCommand, ExtensionTargetsCommand];
