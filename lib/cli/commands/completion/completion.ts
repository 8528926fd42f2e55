import { Command, Option } from 'clipanion';
import { usageError } from '../../../model/errors.ts';
import { LibraCommand } from '../../command.ts';

export class CompletionCommand extends LibraCommand {
  static override paths = [['completion']];
  static override usage = Command.Usage({
    category: 'Other',
    description: 'Print a completion script: bash, zsh or fish',
    examples: [
      ['In ~/.bashrc; the same with zsh in ~/.zshrc', 'source <($0 completion bash)'],
      ['For fish', '$0 completion fish > ~/.config/fish/completions/libra.fish'],
    ],
  });

  /** The scripts pass the words on the command line, and get the candidates. */
  isAsked = Option.Boolean('--words', false, { hidden: true });
  words = Option.Rest({ name: 'shell' });

  async execute(): Promise<void> {
    if (this.isAsked) {
      const { candidatesFor } = await import('./candidates.ts');
      const candidates = await candidatesFor(this.words, this.context.commands, () => this.#sessionIds());
      return this.print({ candidates }, () => candidates.join('\n'));
    }
    const { SCRIPTS } = await import('./scripts.ts');
    const script = SCRIPTS.get(this.words.join(' '));
    if (script === undefined) throw usageError('name one shell', `Use one of: ${[...SCRIPTS.keys()].join(', ')}.`);
    return this.print({ script }, () => script);
  }

  /** An id from a teammate can hold anything, and only a plain one is safe on a command line. */
  async #sessionIds(): Promise<string[]> {
    using sessions = await this.sessions();
    return sessions.handles.map(({ id }) => id).filter((id) => /^\w[\w-]*$/.test(id));
  }
}
