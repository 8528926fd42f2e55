import { Command, Option } from 'clipanion';
import { LibraCommand } from '../../command.ts';
import { fileFlag } from '../../file-flag.ts';
import {
  agentOption,
  allRepositoriesOption,
  authorOption,
  LIMIT_OR_ALL,
  limitOption,
  momentOption,
  valueOption,
} from '../../flags.ts';

const USUAL_LIMIT = 20;

export class SessionListCommand extends LibraCommand {
  static override paths = [['agent', 'session', 'list']];
  static override usage = Command.Usage({
    category: 'Read',
    description: 'List sessions, the latest first',
    examples: [
      ['The latest sessions', '$0 session list'],
      ['All of this week on one branch', '$0 session list --since 7d --branch main --all'],
      ['Those that touched a file', '$0 session list --file src/api.ts'],
      ["Today's, in every repository", '$0 session list --since 1d --all-repos'],
    ],
  });
  static override schema = LIMIT_OR_ALL;

  agent = agentOption();
  since = momentOption('--since WHEN', 'Only those active since an age (7d) or a date (2027-01-31)');
  until = momentOption('--until WHEN', 'Only those begun before an age or a date');
  author = authorOption();
  branch = valueOption('--branch NAME', 'Only those with a turn on this branch');
  file = valueOption('--file PATH', 'Only those that read or changed this file or folder');
  limit = limitOption(`At most this many (default: ${USUAL_LIMIT})`);
  all = Option.Boolean('--all', false, { description: 'No limit' });
  allRepositories = allRepositoriesOption();

  async execute(): Promise<void> {
    const filter = {
      agent: this.agent,
      since: this.since,
      until: this.until,
      author: this.author,
      branch: this.branch,
      file: fileFlag(this.file, this.context, this.allRepositories),
    };
    const { listSessions } = await import('../../../sessions/list.ts');
    const { renderSessionList, whatNext } = await import('./list-view.ts');
    const { privacyMarker } = await import('../../../features/sharing/private.ts');
    using sessions = await this.scope(this.allRepositories);
    const list = await listSessions(sessions, filter, this.all ? undefined : (this.limit ?? USUAL_LIMIT));
    const listed = list.sessions.map(await privacyMarker(sessions));
    await this.print({ ...list, sessions: listed, problems: sessions.problems }, (data, screen) =>
      renderSessionList(data, sessions, screen),
    );
    for (const problem of sessions.problems) this.context.output.warn(problem);
    if (list.total > list.sessions.length) this.context.output.note(whatNext(list));
  }
}
