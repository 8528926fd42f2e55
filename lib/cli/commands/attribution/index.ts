import type { Commands } from '../../command.ts';
import { BlameCommand } from './blame.ts';
import { ReviewCommand } from './review.ts';
import { WhyCommand } from './why.ts';

export const attributionCommands: Commands = [BlameCommand, WhyCommand, ReviewCommand];
