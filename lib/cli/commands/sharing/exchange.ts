import { Option } from 'clipanion';
import type { ExchangeOptions } from '../../../features/sharing/push.ts';
import { LibraCommand } from '../../command.ts';
import { valueOption } from '../../flags.ts';
import { hasTerminal } from './confirm.ts';

/** What push and pull have in common. */
export abstract class ExchangeCommand extends LibraCommand {
  remote = valueOption('--remote NAME', 'A git remote or URL (default: "remote" in .libra.json, or origin)');
  ids = Option.Rest({ name: 'ID...' });

  protected async options(): Promise<ExchangeOptions> {
    const { cwd, output } = this.context;
    return {
      cwd,
      remote: this.remote,
      ids: await this.withoutLast(this.ids),
      canPrompt: hasTerminal(this.context),
      onProgress: output.progress,
    };
  }
}
