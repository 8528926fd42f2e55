import { Command, Option } from 'clipanion';
import { LibraCommand } from '../../command.ts';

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

  id = Option.String({ name: 'id' });
  full = Option.Boolean('--full', false, { description: 'Add tool inputs and outputs, and reasoning' });

  async execute(): Promise<void> {
    const { countRedactions } = await import('../../../sessions/redactions.ts');
    const { renderSession } = await import('./show-view.ts');
    using sessions = await this.sessions();
    const { summary, events, problems } = await sessions.read(sessions.resolve(this.id));
    const data = { session: summary, events, redactions: countRedactions(events), problems };
    await this.print(data, (_, screen) => renderSession(data, this.full, screen));
    for (const problem of problems) this.context.output.warn(`skipped: ${problem}`);
  }
}
