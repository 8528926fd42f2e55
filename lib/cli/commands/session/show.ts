import { Command, Option } from 'clipanion';
import { LibraCommand } from '../../command.ts';
import { countOption, valueOption } from '../../flags.ts';
import type { Screen } from '../../text/screen.ts';
import type { SessionText } from './budget.ts';

/** Room for the session's id and the last line. */
const LEAST_BUDGET = 300;

export class SessionShowCommand extends LibraCommand {
  static override paths = [['agent', 'session', 'show']];
  static override usage = Command.Usage({
    category: 'Read',
    description: "Show a session's prompts, replies and tool calls",
    examples: [
      ['Look one up by the start of its id', '$0 session show 5d1b'],
      ['The latest one, in a few lines a turn', '$0 session show last --outline'],
      ['With every input and output', '$0 session show 5d1b --full'],
    ],
  });

  id = Option.String({ name: 'ID' });
  full = Option.Boolean('--full', false, { description: 'Add tool inputs and outputs, and reasoning' });
  outline = Option.Boolean('--outline', false, {
    description: 'Only the files, commits and cost, and a few lines a turn',
  });
  turn = valueOption('--turn A-B', 'Only this turn, or these: 3, 3-5, 3- or last');
  maxChars = countOption(
    '--max-chars N',
    'Print at most this many characters, and say how to get the rest',
    LEAST_BUDGET,
  );

  async execute(): Promise<void> {
    const { countRedactions } = await import('../../../sessions/redactions.ts');
    const { chooseTurns } = await import('./turn-range.ts');
    const { sessionText } = await import('./show-view.ts');
    const { withinBudget } = await import('./budget.ts');
    const { privacyMarker } = await import('../../../features/sharing/private.ts');
    using sessions = await this.sessions();
    const session = await sessions.read(await sessions.resolve(this.id));
    const { summary, problems } = session;
    const turns = chooseTurns(session.turns, this.turn);
    const withMark = await privacyMarker(sessions);
    const head = {
      session: withMark(summary),
      undone: session.turns.filter(({ undone }) => undone).map(({ number }) => number),
      redactions: countRedactions(session.events),
      problems,
    };
    const id = summary.id.slice(0, sessions.idLength([summary.id]));
    const command = ['libra session show', id, this.outline ? '--outline' : this.full ? '--full' : []].flat().join(' ');
    const print = (data: object, render: (screen: Screen) => SessionText): Promise<void> =>
      this.print({ ...head, ...data }, (_, screen) => withinBudget(render, screen, command, this.maxChars));
    if (this.outline) {
      const { readOverview } = await import('../../../features/attribution/overview.ts');
      const { outlineOf } = await import('../../../sessions/outline.ts');
      const { outlineText } = await import('./outline-view.ts');
      const outline = outlineOf(session, turns, await readOverview(sessions, session));
      await print(outline, (screen) => outlineText(head, outline, screen));
    } else {
      const events = turns.flatMap(({ steps }) => steps.map(({ event }) => event));
      await print({ events }, (screen) => sessionText(head, turns, this.full, screen));
    }
    for (const problem of problems) this.context.output.warn(`skipped: ${problem}`);
  }
}
