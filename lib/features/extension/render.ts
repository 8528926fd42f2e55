import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { findAgent, loadTargets } from '../../agents/registry.ts';
import { resolveLinks } from '../../hookfile/plan.ts';
import type { Target } from '../../hookfile/target.ts';
import { LibraError, usageError } from '../../model/errors.ts';
import { listFolder } from '../../support/files.ts';
import { isWithin } from '../../support/paths.ts';
import { plural, someOf } from '../../text/wording.ts';
import { readExtension } from './check.ts';
import { describeProblem, type Problem } from './declaration.ts';
import { copiedOutput, OutputFolder, textOutput } from './output-folder.ts';
import { RENDER_RECORD } from './sources.ts';
import { translate, type Gap } from './translate.ts';

export interface RenderRequest {
  readonly folder: string;
  readonly out: string;
  /** With none, every target is rendered, each into a folder of its name. */
  readonly target?: string;
}

export interface RenderResult {
  readonly name: string;
  readonly targets: readonly { readonly name: string; readonly label: string; readonly folder: string }[];
  readonly files: readonly string[];
  readonly gaps: readonly Gap[];
  readonly warnings: readonly Problem[];
}

const CONFLICTS_SHOWN = 5;

/** Makes an extension that each target loads. If anything is in the way for any target, nothing is written. */
export async function renderExtension({ folder, out, target: only }: RenderRequest): Promise<RenderResult> {
  const targets = await chooseTargets(only);
  const { extension, problems, sources } = await readExtension(folder, targets);
  if (!extension) throw invalidExtension(folder, problems);
  const root = realpathSync(folder);
  const copies = sources.map((source) => copiedOutput(root, source));

  const renders = targets.map((target) => {
    const destination = only === undefined ? join(out, target.name) : out;
    assertApart(root, resolveLinks(destination));
    const { files, gaps } = translate(extension, target);
    const outputs = [...[...files].map(([path, text]) => textOutput(path, text)), ...copies];
    return { target, destination, gaps, outputs, output: new OutputFolder(destination, outputs) };
  });
  assertFree(renders.flatMap(({ output }) => output.conflicts));
  for (const { output } of renders) output.write();

  return {
    name: extension.name,
    targets: renders.map(({ target: { name, label }, destination }) => ({ name, label, folder: destination })),
    files: renders.flatMap(({ destination, outputs }) => outputs.map(({ path }) => join(destination, path))),
    gaps: renders.flatMap(({ gaps }) => gaps),
    warnings: problems,
  };
}

async function chooseTargets(wanted: string | undefined): Promise<Target[]> {
  const targets = await loadTargets();
  if (wanted === undefined) return targets;
  const chosen = targets.filter(({ name }) => name === wanted || name === findAgent(wanted)?.provider);
  if (chosen.length > 0) return chosen;
  throw usageError(`"${wanted}" is not a target`, `Use one of: ${targets.map(({ name }) => name).join(', ')}.`);
}

function invalidExtension(folder: string, problems: readonly Problem[]): LibraError {
  const lines = [`${folder} has ${plural(problems.length, 'error')}:`, ...problems.map(describeProblem)];
  return new LibraError('invalid-extension', lines.join('\n  '), { hint: 'Mend them and render again.' });
}

/** Output inside the extension is left out of later renders, so it must not share a folder with sources. */
function assertApart(root: string, destination: string): void {
  const names = listFolder(destination);
  const holdsSources = destination === root || (names.length > 0 && !names.includes(RENDER_RECORD));
  if (!isWithin(destination, root) || !holdsSources) return;
  throw usageError(`${destination} holds the extension's own files`, 'Give --out a folder of its own.');
}

function assertFree(conflicts: readonly string[]): void {
  if (conflicts.length === 0) return;
  const named = someOf(conflicts, CONFLICTS_SHOWN);
  throw new LibraError(
    'file-in-the-way',
    `will not overwrite what libra did not make, or was changed since: ${named}`,
    {
      hint: 'Move that away, or give --out another folder. libra has written nothing.',
    },
  );
}
