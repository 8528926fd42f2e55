import { Command, Option } from 'clipanion';
import { usageError } from '../../../model/errors.ts';
import { CheckpointCommand } from '../checkpoint/base.ts';

const LATEST_CHECKPOINTS = 200;

export class CompletionCommand extends CheckpointCommand {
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
  words = Option.Rest({ name: 'bash|zsh|fish', required: 1 });

  async execute(): Promise<void> {
    if (this.isAsked) {
      const { candidatesFor } = await import('./candidates.ts');
      const candidates = await candidatesFor(this.words, this.context.commands, (kind) => this.#ids(kind));
      return this.print({ candidates }, () => candidates.join('\n'));
    }
    const { SCRIPTS } = await import('./scripts.ts');
    const script = SCRIPTS.get(this.words.join(' '));
    if (script === undefined)
      throw usageError(
        `there is no script for "${this.words.join(' ')}"`,
        `Use one of: ${[...SCRIPTS.keys()].join(', ')}.`,
      );
    return this.print({ script }, () => script);
  }

  /** An id from a teammate can hold anything, and only a plain one is safe on a command line. */
  async #ids(kind: 'session' | 'checkpoint'): Promise<string[]> {
    const found = await (kind === 'session' ? this.#sessions() : this.#checkpoints());
    return found.map(({ id }) => id).filter((id) => /^\w[\w-]*$/.test(id));
  }

  async #sessions(): Promise<readonly { id: string }[]> {
    using sessions = await this.sessions();
    return sessions.handles;
  }

  async #checkpoints(): Promise<readonly { id: string }[]> {
    using sessions = await this.sessionsWithCheckpoints();
    const { listCheckpoints } = await import('../../../features/checkpoints/list.ts');
    return (await listCheckpoints(sessions, { limit: LATEST_CHECKPOINTS })).checkpoints;
  }
}
