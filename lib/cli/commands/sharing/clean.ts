import { Command, Option } from 'clipanion';
import { usageError } from '../../../model/errors.ts';
import { parseMoment } from '../../moment.ts';
import { plural } from '../../../text/wording.ts';
import { LibraCommand } from '../../command.ts';
import { momentOption } from '../../flags.ts';
import { confirm } from './confirm.ts';

export class CleanCommand extends LibraCommand {
  static override paths = [['agent', 'clean']];
  static override usage = Command.Usage({
    category: 'Share',
    description: 'Remove old sessions from this clone only',
    details:
      'The remote is told nothing. A plain pull or import leaves these sessions out; `libra pull ID` brings one back.',
    examples: [
      ['Free the space of sessions that ended three months ago', '$0 clean --older-than 90d'],
      ['Only those that a remote holds', '$0 clean --older-than 90d --keep-unpushed --yes'],
    ],
  });

  olderThan = momentOption('--older-than WHEN', 'An age (90d) or a date (2027-01-31); required', parseCutoff);
  keepUnpushed = Option.Boolean('--keep-unpushed', false, { description: 'Keep sessions that no remote holds' });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Say what would be removed, and change nothing' });
  yes = Option.Boolean('-y,--yes', false, { description: 'Do not ask' });

  async execute(): Promise<void> {
    if (this.olderThan === undefined)
      throw usageError('clean needs --older-than', 'Give an age, as in --older-than 90d.');
    const { clean, planClean } = await import('../../../features/sharing/clean.ts');
    const { cleanStakes, renderClean } = await import('./removal-view.ts');
    const { savedStatesKept } = await import('../../../features/sharing/erase.ts');
    using sessions = await this.sessions();
    const old = (await planClean(sessions, this.olderThan)).filter(
      ({ only_copy }) => !(only_copy && this.keepUnpushed),
    );
    const removes = old.length > 0 && !this.dryRun;
    if (removes && !this.yes)
      await confirm(this.context, `remove ${plural(old.length, 'session')} from this clone`, cleanStakes(old));
    const removed = removes ? await clean(sessions.store, old) : old;
    const saved_states = savedStatesKept(sessions.store.repository, removed);
    await this.print({ dry_run: this.dryRun, sessions: removed, saved_states }, renderClean);
    for (const problem of sessions.problems) this.context.output.warn(problem);
  }
}

/** Refuses an age in minutes: someone who means months by `3m` would lose nearly every session. */
function parseCutoff(text: string, flag: string): string {
  if (!/^\d+m$/.test(text)) return parseMoment(text, flag);
  throw usageError(`${flag} ${text} would mean minutes, not months`, 'Give days or hours, as in 90d or 12h.');
}
