import { Command, Option } from 'clipanion';
import { usageError } from '../../../model/errors.ts';
import type { Turn } from '../../../model/turn.ts';
import { LibraCommand } from '../../command.ts';
import { valueOption } from '../../flags.ts';

export class SessionShowCommand extends LibraCommand {
  static override paths = [['agent', 'session', 'show']];
  static override usage = Command.Usage({
    category: 'Read',
    description: "Show a session's prompts, replies and tool calls",
    examples: [
      ['Look one up by the start of its id', '$0 agent session show 5d1b'],
      ['With every input and output', '$0 agent session show 5d1b --full'],
    ],
  });

  id = Option.String({ name: 'ID' });
  full = Option.Boolean('--full', false, { description: 'Add tool inputs and outputs, and reasoning' });
  turn = valueOption('--turn N', 'Only this turn');

  async execute(): Promise<void> {
    const { countRedactions } = await import('../../../sessions/redactions.ts');
    const { renderSession } = await import('./show-view.ts');
    using sessions = await this.sessions();
    const { summary, turns, events, problems } = await sessions.read(sessions.resolve(this.id));
    const steps = (this.turn === undefined ? turns : [turnNumbered(turns, this.turn)]).flatMap((turn) => turn.steps);
    const data = {
      session: summary,
      events: steps.map(({ event }) => event),
      undone: turns.filter(({ undone }) => undone).map(({ number }) => number),
      redactions: countRedactions(events),
      problems,
    };
    await this.print(data, (_, screen) => renderSession({ ...data, steps }, this.full, screen));
    for (const problem of problems) this.context.output.warn(`skipped: ${problem}`);
  }
}

function turnNumbered(turns: readonly Turn[], number: string): Turn {
  const chosen = turns.find((turn) => String(turn.number) === number);
  if (chosen) return chosen;
  throw usageError(`the session has no turn "${number}"`, `Its last turn is ${turns.at(-1)?.number ?? 0}.`);
}
