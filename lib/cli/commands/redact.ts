import { Command } from 'clipanion';
import { findRepository } from '../../git/repository.ts';
import { LibraCommand } from '../command.ts';

export class RedactCommand extends LibraCommand {
  static override paths = [['redact']];
  static override usage = Command.Usage({
    category: 'Share',
    description: 'Copy stdin to stdout with secrets removed',
    details: `
      Applies the rules that recorded sessions go through. Inside a repository, that includes its .libra.json and the
      secrets in its .env files. Everything else comes through byte for byte. The input may be up to 64 MiB.
    `,
    examples: [
      ['Clean a log before you share it', '$0 redact < build.log > clean.log'],
      ['See what a trace would keep of a command', 'env | $0 redact'],
    ],
  });

  async execute(): Promise<void> {
    const { redactStream } = await import('../../redact/filter.ts');
    const { redactorFor } = await import('../../redact/repository.ts');
    const { stdin, stdout, cwd, env, output } = this.context;
    const { bytes, redactions } = await redactStream(stdin, redactorFor(findRepository(cwd, env)?.workTree, env));
    if (output.isJson) await this.print({ text: bytes.toString(), redactions }, () => '');
    else stdout.write(bytes);
  }
}
