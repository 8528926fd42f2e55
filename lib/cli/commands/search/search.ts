import { Command, Option } from 'clipanion';
import { KINDS } from '../../../features/search/kinds.ts';
import { stemOf } from '../../../store/layout.ts';
import { LibraCommand } from '../../command.ts';
import { fileFlag } from '../../file-flag.ts';
import {
  agentOption,
  allRepositoriesOption,
  authorOption,
  LIMIT_OR_ALL,
  limitOption,
  listOption,
  momentOption,
  valueOption,
} from '../../flags.ts';

const RANKED = { limit: 8, perSession: 1 };
const EXACT = { limit: 50, perSession: 5 };

export class SearchCommand extends LibraCommand {
  static override paths = [['agent', 'search']];
  static override usage = Command.Usage({
    category: 'Read',
    description: 'Find the sessions that answer a question',
    details: 'The best sessions come first. Words in double quotes must stand together.',
    examples: [
      ['Ask in plain words', '$0 search why did we drop the retry queue'],
      ['What was asked about one file', '$0 search retry --kind prompt --file src/api.ts'],
      ['Every place that has this text, the latest first', '$0 search --exact "rate limit" --all'],
      ['In every repository', '$0 search --all-repos how did we sign webhooks'],
      ['Every forced push', '$0 search --regex "push.*(-f|--force)" --kind command --all'],
    ],
  });
  static override schema = LIMIT_OR_ALL;

  words = Option.Rest({ name: 'WORDS', required: 1 });
  exact = Option.Boolean('--exact', false, { description: 'Find this very text, in any case, the latest first' });
  regex = Option.Boolean('--regex', false, { description: 'The same, for a JavaScript regular expression' });
  agent = agentOption();
  author = authorOption();
  kinds = listOption('--kind KIND', 'Only this kind of text', KINDS);
  file = valueOption('--file PATH', 'Only sessions that touched this file or folder');
  session = valueOption('--session ID', 'Only this session');
  since = momentOption('--since WHEN', 'Only since an age (7d) or a date (2027-01-31)');
  until = momentOption('--until WHEN', 'Only before an age or a date');
  limit = limitOption(`At most this many (default: ${RANKED.limit}, or ${EXACT.limit} exact matches)`);
  all = Option.Boolean('--all', false, { description: 'No limit' });
  allRepositories = allRepositoriesOption();

  async execute(): Promise<void> {
    const { output } = this.context;
    const { search } = await import('../../../features/search/search.ts');
    const { resolveSession } = await import('../../../sessions/resolve.ts');
    const { renderMatches, whatNext } = await import('./search-view.ts');
    const mode = this.regex ? 'regex' : this.exact ? 'exact' : 'ranked';
    const usual = mode === 'ranked' ? RANKED : EXACT;
    const isOverview = !this.all && this.session === undefined && (mode === 'ranked' || this.limit === undefined);
    using sessions = await this.scope(this.allRepositories);
    const query = {
      text: this.words.join(' '),
      agent: this.agent,
      author: this.author,
      kinds: this.kinds.flatMap((kinds) => kinds.split(',')),
      file: fileFlag(this.file, this.context, this.allRepositories),
      stem: this.session === undefined ? undefined : stemOf(await resolveSession(sessions, this.session)),
      since: this.since,
      until: this.until,
      limit: this.all ? Infinity : (this.limit ?? usual.limit),
      perSession: isOverview ? usual.perSession : Infinity,
    };
    const result = await search(sessions, query, mode);
    await this.print({ ...result, problems: sessions.problems }, (data, screen) =>
      renderMatches(data, sessions, mode, screen),
    );
    for (const problem of sessions.problems) output.warn(problem);
    for (const remark of whatNext(result, sessions, mode)) output.note(remark);
  }
}
