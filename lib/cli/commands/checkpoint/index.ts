import type { Commands } from '../../command.ts';
import { CheckpointDiffCommand } from './diff.ts';
import { CheckpointDropCommand } from './drop.ts';
import { CheckpointExportCommand } from './export.ts';
import { CheckpointListCommand } from './list.ts';
import { CheckpointRevertCommand } from './revert.ts';
import { CheckpointRewindCommand } from './rewind.ts';
import { CheckpointShowCommand } from './show.ts';

export const checkpointCommands: Commands = [
  CheckpointListCommand,
  CheckpointShowCommand,
  CheckpointDiffCommand,
  CheckpointExportCommand,
  CheckpointRewindCommand,
  CheckpointRevertCommand,
  CheckpointDropCommand,
];
