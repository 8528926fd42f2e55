import { Command, Option } from 'clipanion';
import { LibraCommand } from '../../command.ts';
import { listOption } from '../../flags.ts';
import { noSessions } from '../../text/nothing.ts';

export class BlameCommand extends LibraCommand {
  static override paths = [['agent', 'blame']];
  static override usage = Command.Usage({
    category: 'Attribute',
    description: 'Show the session and reason behind each line',
    examples: [
      ['A whole file', '$0 blame src/app.ts'],
      ['Lines 40 to 60', '$0 blame src/app.ts -L 40,60'],
    ],
  });

  ranges = listOption('-L,--lines RANGE', 'Only these lines: 40,60 or 40,+5');
  file = Option.String({ name: 'FILE' });

  async execute(): Promise<void> {
    const { cwd, output } = this.context;
    const { gitBlame, blamedPath } = await import('../../../features/attribution/git-blame.ts');
    const path = blamedPath(this.repository(), cwd, this.file);
    // git works while the sessions are opened; its failure is reported where it is awaited.
    const blamed = gitBlame(this.repository(), path, this.ranges);
    blamed.catch(() => undefined);
    const { findWriters } = await import('../../../features/attribution/blame.ts');
    const { reportLine } = await import('../../../features/attribution/report.ts');
    const { openInputs } = await import('../../../features/attribution/inputs.ts');
    const { renderBlame } = await import('./blame-view.ts');
    using sessions = await this.sessions();
    const inputs = await openInputs(sessions);
    const lines = (await findWriters(inputs, path, await blamed)).map(reportLine);
    await this.print({ path, lines, problems: sessions.problems }, (_, screen) => renderBlame(lines, sessions, screen));
    for (const problem of sessions.problems) output.warn(problem);
    if (sessions.listing.isEmpty) output.note(`\n${noSessions(sessions)}`);
  }
}
