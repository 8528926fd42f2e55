import { Command, Option } from 'clipanion';
import type { SettingsComparison } from '../../../features/sharing/settings.ts';
import { LibraCommand } from '../../command.ts';
import { confirm } from './confirm.ts';

export class SettingsCommand extends LibraCommand {
  static override paths = [['agent', 'settings']];
  static override usage = Command.Usage({
    category: 'Share',
    description: 'Compare .libra.json with what this clone remembers',
    details: `
      A clone keeps each redaction rule that it has seen, and the remote that it pushes to, whatever is checked out.
      Dropping a rule, adding an exception or changing the remote takes effect once you accept it.
    `,
    examples: [
      ['See what differs', '$0 settings'],
      ['After taking a pattern out of .libra.json', '$0 settings --accept'],
    ],
  });

  accept = Option.Boolean('--accept', false, { description: 'Follow the file as it is now, and forget the rest' });
  yes = Option.Boolean('-y,--yes', false, { description: 'Do not ask' });

  async execute(): Promise<void> {
    const { compareSettings } = await import('../../../features/sharing/settings.ts');
    const { acceptStakes, renderSettings } = await import('./settings-view.ts');
    const approve = async (comparison: SettingsComparison): Promise<void> => {
      if (!this.yes)
        await confirm(this.context, 'accept these settings', acceptStakes(comparison), 'nothing was changed');
    };
    await this.print(await compareSettings(this.repository(), this.accept ? approve : undefined), renderSettings);
  }
}
