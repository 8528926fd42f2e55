import { resolve } from 'node:path';
import { Command, Option } from 'clipanion';
import { EXIT, usageError } from '../../../model/errors.ts';
import { LibraCommand } from '../../command.ts';
import { valueOption } from '../../flags.ts';

const category = 'Extensions';

export class ExtensionRenderCommand extends LibraCommand {
  static override paths = [['extension', 'render']];
  static override usage = Command.Usage({
    category,
    description: 'Render one declaration of hooks for each tool',
    details: `
      Reads \`extension.json\` and writes the extension's files, the target's manifest and its hook file.
      It never overwrites a file that it did not make, and it reports each hook that a target cannot express.
    `,
    examples: [
      ['For every target, each in its own folder', '$0 extension render my-extension --out dist'],
      ['For one', '$0 extension render my-extension --target gemini --out dist/gemini'],
    ],
  });

  folder = Option.String({ name: 'DIR' });
  target = valueOption('--target NAME', 'One of the names that `libra extension targets` lists');
  out = valueOption('--out DIR', 'The folder to write to (required)');

  async execute(): Promise<void> {
    if (this.out === undefined) throw usageError('render needs a folder to write to', 'Add --out DIR.');
    const { renderExtension } = await import('../../../features/extension/render.ts');
    const { renderRendered } = await import('./extension-view.ts');
    const { cwd } = this.context;
    const request = { folder: resolve(cwd, this.folder), out: resolve(cwd, this.out), target: this.target };
    await this.print(await renderExtension(request), (result, screen) => renderRendered(result, cwd, screen));
  }
}

export class ExtensionCheckCommand extends LibraCommand {
  static override paths = [['extension', 'check']];
  static override usage = Command.Usage({
    category,
    description: "List what is wrong with an extension's declaration",
    details: 'Exits 1 if there is any error. A hook that some target cannot express is reported, and is no error.',
    examples: [['Check a folder that holds extension.json', '$0 extension check my-extension']],
  });

  folder = Option.String({ name: 'DIR' });

  async execute(): Promise<number> {
    const { checkExtension } = await import('../../../features/extension/check.ts');
    const { renderChecked } = await import('./extension-view.ts');
    const result = await checkExtension(resolve(this.context.cwd, this.folder));
    await this.print(result, renderChecked);
    return result.valid ? EXIT.ok : EXIT.problem;
  }
}

export class ExtensionTargetsCommand extends LibraCommand {
  static override paths = [['extension', 'targets']];
  static override usage = Command.Usage({
    category,
    description: "Show each tool's names for the neutral events",
    examples: [['With every fact about each target', '$0 extension targets --json']],
  });

  async execute(): Promise<void> {
    const { loadTargets } = await import('../../../agents/registry.ts');
    const { renderTargets } = await import('./extension-view.ts');
    await this.print({ targets: await loadTargets() }, renderTargets);
  }
}
