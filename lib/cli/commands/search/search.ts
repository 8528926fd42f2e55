import { Command, Option } from 'clipanion';
import { KINDS } from '../../../features/search/kinds.ts';
import { LibraCommand } from '../../command.ts';
import { fileFlag } from '../../file-flag.ts';
import { agentOption, LIMIT_OR_ALL, limitOption, listOption, momentOption, valueOption } from '../../flags.ts';

const USUAL_LIMIT = 50;
const USUAL_PER_SESSION = 5;

export class SearchCommand extends LibraCommand {
  static override paths = [['agent', 'search']];
  static override usage = Command.Usage({
    category: 'Read',
    description: 'Search prompts, replies, commands and output',
    details: 'Case is ignored. The latest sessions come first.',
    examples: [
      ['Where did we discuss this?', '$0 agent search "rate limit"'],
      ['What was asked about one file', '$0 agent search retry --kind prompt --file src/api.ts'],
      ['Every forced push', '$0 agent search --regex "push.*(-f|--force)" --kind command --all'],
    ],
  });
  static override schema = LIMIT_OR_ALL;

  words = Option.Rest({ name: 'TEXT', required: 1 });
  regex = Option.Boolean('--regex', false, { description: 'The text is a JavaScript regular expression' });
  agent = agentOption();
  kinds = listOption('--kind KIND', 'Only this kind of text', KINDS);
  file = valueOption('--file PATH', 'Only sessions that touched this file or folder');
  session = valueOption('--session ID', 'Only this session');
  since = momentOption('--since WHEN', 'Only since an age (7d) or a date (2027-01-31)');
  until = momentOption('--until WHEN', 'Only before an age or a date');
  limit = limitOption(`At most this many (default: ${USUAL_LIMIT}, and ${USUAL_PER_SESSION} from each session)`);
  all = Option.Boolean('--all', false, { description: 'No limit' });

  async execute(): Promise<void> {
    const { cwd, output } = this.context;
    const { search } = await import('../../../features/search/search.ts');
    const { renderMatches, whatNext } = await import('./search-view.ts');
    const isOverview = !this.all && this.limit === undefined && this.session === undefined;
    const query = {
      text: this.words.join(' '),
      regex: this.regex,
      agent: this.agent,
      kinds: this.kinds.flatMap((kinds) => kinds.split(',')),
      file: fileFlag(this.file, this.repository(), cwd),
      session: this.session,
      since: this.since,
      until: this.until,
      limit: this.all ? undefined : (this.limit ?? USUAL_LIMIT),
      perSession: isOverview ? USUAL_PER_SESSION : undefined,
    };
    using sessions = await this.sessions();
    const result = await search(sessions, query);
    await this.print({ ...result, problems: sessions.problems }, (data, screen) =>
      renderMatches(data, sessions, screen),
    );
    for (const problem of sessions.problems) output.warn(problem);
    for (const remark of whatNext(result, sessions)) output.note(remark);
  }
}
