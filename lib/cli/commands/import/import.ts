import { dirname, join, resolve } from 'node:path';
import { Command, Option } from 'clipanion';
import type { TranscriptQuery } from '../../../capture/import/discover.ts';
import { EXIT, usageError } from '../../../model/errors.ts';
import { LibraCommand } from '../../command.ts';
import { agentOption, momentOption, valueOption } from '../../flags.ts';
import { prose } from '../../text/wrap.ts';

const AUTHOR = /^[^<>\p{Cc}]{1,200} <[^<>\s\p{Cc}]{1,200}>$/u;

export class ImportCommand extends LibraCommand {
  static override paths = [['agent', 'import']];
  static override usage = Command.Usage({
    category: 'Read',
    description: 'Bring in the sessions that your agents have kept',
    details: 'Secrets are removed on the way in. It is safe to interrupt, and to run again.',
    examples: [
      ["This repository's sessions on this machine", '$0 import'],
      ['A transcript or a folder of them, wherever they were recorded', '$0 import --path ~/old-laptop/sessions'],
      ["A teammate's, under their name", '$0 import --path ./theirs --as "NAME <EMAIL>"'],
    ],
  });

  source = valueOption('--path PATH', 'Take every transcript in this file or folder');
  author = valueOption('--as AUTHOR', 'Whose sessions these are, as "NAME <EMAIL>"');
  agent = agentOption();
  since = momentOption('--since WHEN', 'Only those active since an age (7d) or a date (2027-01-31)');
  dryRun = Option.Boolean('--dry-run', false, { description: 'Say what would be imported, and store nothing' });

  async execute(): Promise<number> {
    const { cwd, output, self } = this.context;
    const author = this.author?.trim();
    if (author !== undefined && !AUTHOR.test(author))
      throw usageError(`--as cannot read "${author}"`, 'Give a name and an address, as in --as "NAME <EMAIL>".');
    const path = this.source === undefined ? undefined : resolve(cwd, this.source);
    const query = { path, agent: this.agent, since: this.since };
    if (this.dryRun) return this.#preview(query);
    const { importSessions } = await import('../../../capture/import/import.ts');
    const { renderImport, warningsOf } = await import('./import-view.ts');
    const result = await importSessions(this.repository(), query, {
      author,
      threadScript: join(dirname(self[1]), 'import-thread.cjs'),
      onProgress: (done, total) => output.progress(`Importing ${done} of ${total} sessions`),
    });
    for (const warning of warningsOf(result)) output.warn(warning);
    await this.print(result, (data, { width }) => prose(renderImport(data, query), width));
    const hasReadNothing = result.imported + result.unchanged + result.forgotten + result.cleaned === 0;
    return hasReadNothing && result.failed.length > 0 ? EXIT.problem : EXIT.ok;
  }

  async #preview(query: TranscriptQuery): Promise<number> {
    const { previewImport } = await import('../../../capture/import/import.ts');
    const { renderPreview, warningsOf } = await import('./import-view.ts');
    const { sessions, failed } = await previewImport(this.repository(), query);
    for (const warning of warningsOf({ failed })) this.context.output.warn(warning);
    await this.print({ dry_run: true, sessions, failed }, (_, screen) => renderPreview(sessions, screen));
    return EXIT.ok;
  }
}
