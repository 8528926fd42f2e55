import { Command, Option } from 'clipanion';
import { agents } from '../../../agents/registry.ts';
import { LibraCommand } from '../../command.ts';
import { agentOption } from '../../flags.ts';

const RESUMABLE = agents.filter((agent) => 'resumer' in agent).map(({ name }) => name);

export class SessionResumeCommand extends LibraCommand {
  static override paths = [['agent', 'session', 'resume']];
  static override usage = Command.Usage({
    category: 'Share',
    description: 'Continue a stored session on this machine',
    details: `
      Writes the session as a new transcript in the agent's own folder, and prints the command that continues it
      from this directory. A long session is shortened to fit the context.
    `,
    examples: [
      ['Continue in the agent that recorded it', '$0 session resume 5d1b'],
      ["Continue a branch's latest session", '$0 session resume fix-upload'],
      ['Continue in another agent', `$0 session resume 5d1b --agent ${RESUMABLE.at(-1)}`],
    ],
  });

  id = Option.String({ name: 'ID|BRANCH' });
  agent = agentOption("The agent to continue in (default: the session's own)", RESUMABLE);

  async execute(): Promise<void> {
    const { agent } = this;
    const { resumeSession } = await import('../../../features/resume/resume.ts');
    const { resumeWarnings, sessionToResume } = await import('../../../features/resume/choose.ts');
    using sessions = await this.sessions();
    const handle = await sessionToResume(sessions, this.id);
    const resumed = await resumeSession(sessions, handle, agent ?? handle.agent, this.context);
    const { shortened, dropped, transcript } = resumed;
    const cuts =
      shortened + dropped > 0
        ? `\nTo fit the context, ${shortened} older steps were shortened and ${dropped} left out.`
        : '';
    const warnings = await resumeWarnings(sessions, handle, resumed.agent);
    for (const warning of warnings) this.context.output.warn(warning);
    this.context.output.note(`Wrote ${transcript}${cuts}\nTo continue, run this here:`);
    await this.print({ ...resumed, warnings }, ({ command }) => command);
  }
}
