import { Command, Option } from 'clipanion';
import { formatOfFile, FORMATS, type Format } from '../../../features/export/formats.ts';
import type { Session } from '../../../model/session.ts';
import type { Sessions } from '../../../sessions/sessions.ts';
import type { AnyText } from '../../../support/long-text.ts';
import { LibraCommand } from '../../command.ts';
import { choiceOption, valueOption } from '../../flags.ts';
import { deliver, renderDelivery } from './deliver.ts';

export class SessionExportCommand extends LibraCommand {
  static override paths = [['agent', 'session', 'export']];
  static override usage = Command.Usage({
    category: 'Read',
    description: 'Write a session as Markdown, HTML or JSONL',
    examples: [
      ['One page to open or send', '$0 session export 5d1b -o session.html'],
      ['Markdown for a pull request', '$0 session export 5d1b --format md'],
    ],
  });

  id = Option.String({ name: 'ID' });
  format = choiceOption('--format FORMAT', "What to write (default: by the file's name, else md)", FORMATS);
  file = valueOption('-o,--output FILE', 'The file to write (default: standard output)');

  async execute(): Promise<void> {
    const format = this.format ?? formatOfFile(this.file);
    using sessions = await this.sessions();
    const session = await sessions.read(await sessions.resolve(this.id));
    const { summary, problems } = session;
    const delivery = deliver(await render(sessions, session, format), this.file, this.context.cwd);
    await this.print({ session_id: summary.id, format, ...delivery, problems }, renderDelivery);
    for (const problem of problems) this.context.output.warn(`skipped: ${problem}`);
  }
}

async function render(sessions: Sessions, session: Session, format: Format): Promise<AnyText> {
  if (format === 'jsonl') return (await import('../../../features/export/jsonl.ts')).sessionJsonl(session.events);
  const overview = await (await import('../../../features/attribution/overview.ts')).readOverview(sessions, session);
  const story = (await import('../../../features/export/story.ts')).storyOf(session, overview);
  if (format === 'md') return (await import('../../../features/export/markdown.ts')).sessionMarkdown(story);
  const { sessionPage } = await import('../../../features/export/page/page.ts');
  return (await import('../../../pages/page.ts')).renderPage(sessionPage(story));
}
