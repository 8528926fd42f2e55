import type { Commands } from '../../command.ts';
import { DoctorCommand } from './doctor.ts';
import { ListCommand } from './list.ts';
import { StatusCommand } from './status.ts';

export const healthCommands: Commands = [ListCommand, StatusCommand, DoctorCommand];
