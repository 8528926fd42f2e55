import type { Commands } from '../command.ts';
import { attributionCommands } from './attribution/index.ts';
import { BrowseCommand } from './browse/browse.ts';
import { checkpointCommands } from './checkpoint/index.ts';
import { CompletionCommand } from './completion/completion.ts';
import { extensionCommands } from './extension/index.ts';
import { healthCommands } from './health/index.ts';
import { ImportCommand } from './import/import.ts';
import { McpCommand } from './mcp/mcp.ts';
import { SearchCommand } from './search/search.ts';
import { RedactCommand } from './redact.ts';
import { reportCommands } from './reports/index.ts';
import { sessionCommands } from './session/index.ts';
import { SessionResumeCommand } from './session/resume.ts';
import { setupCommands } from './setup/index.ts';
import { sharingCommands } from './sharing/index.ts';

/** Every command, in the order that help lists them. */
export const commands: Commands = [
  ...setupCommands,
  ...healthCommands,
  ...sessionCommands,
  SearchCommand,
  BrowseCommand,
  McpCommand,
  ImportCommand,
  ...reportCommands,
  ...checkpointCommands,
  ...attributionCommands,
  ...sharingCommands,
  SessionResumeCommand,
  RedactCommand,
  ...extensionCommands,
  CompletionCommand,
];
