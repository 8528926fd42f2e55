import { once } from 'node:events';
import { Command, Option } from 'clipanion';
import { usageError } from '../../../model/errors.ts';
import { LibraCommand } from '../../command.ts';
import { allRepositoriesOption, countOption } from '../../flags.ts';

const LAST_PORT = 65_535;

export class BrowseCommand extends LibraCommand {
  static override paths = [['agent', 'browse']];
  static override usage = Command.Usage({
    category: 'Read',
    description: 'Open the history in a browser',
    details: `
      Serves sessions, files, branches and the report to this machine only, until you press Ctrl-C. The printed address
      holds a secret, without which nothing is answered.
    `,
    examples: [
      ['This repository', '$0 browse'],
      ['Every repository that libra has been used in', '$0 browse --all-repos'],
      ['On a server, for `ssh -L 7070:127.0.0.1:7070`', '$0 browse --port 7070 --no-open'],
    ],
  });

  port = countOption('--port N', 'The port to listen on (default: a free one)', 0);
  noOpen = Option.Boolean('--no-open', false, { description: 'Only print the address' });
  allRepositories = allRepositoriesOption();

  async execute(): Promise<void> {
    const { env, output } = this.context;
    const { port = 0 } = this;
    if (port > LAST_PORT) throw usageError(`--port cannot be ${port}`, `Give a port up to ${LAST_PORT}.`);
    const { serve } = await import('../../../features/browse/server.ts');
    const { Site } = await import('./site.ts');
    const site = new Site(this.allRepositories ? undefined : this.repository(), env);
    using server = await serve(port, (request) => site.answer(request));
    await this.print({ url: server.url }, ({ url }) => url);
    await site.prepare(() => this.scope(this.allRepositories));
    output.note('Press Ctrl-C to stop.');
    if (!this.noOpen) {
      const { openBrowser } = await import('../../../features/browse/open-browser.ts');
      openBrowser(server.oneTimeUrl, env, (program) => output.warn(`${program} failed; open the address yourself`));
    }
    await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  }
}
