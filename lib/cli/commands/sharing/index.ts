import type { Commands } from '../../command.ts';
import { CleanCommand } from './clean.ts';
import { ForgetCommand } from './forget.ts';
import { PrivateCommand } from './private.ts';
import { PullCommand } from './pull.ts';
import { PushCommand } from './push.ts';
import { ScrubCommand } from './scrub.ts';
import { SettingsCommand } from './settings.ts';

export const sharingCommands: Commands = [
  PushCommand,
  PullCommand,
  PrivateCommand,
  SettingsCommand,
  ScrubCommand,
  ForgetCommand,
  CleanCommand,
];
