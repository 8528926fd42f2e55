import type { Commands } from '../../command.ts';
import { SessionExportCommand } from './export.ts';
import { ReportCommand } from './report.ts';
import { StatsCommand } from './stats.ts';

export const reportCommands: Commands = [SessionExportCommand, StatsCommand, ReportCommand];
