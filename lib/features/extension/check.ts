import { realpathSync } from 'node:fs';
import { loadTargets } from '../../agents/registry.ts';
import type { Target } from '../../hookfile/target.ts';
import { readDeclaration, type Declaration, type Problem } from './declaration.ts';
import { listSources, type Source } from './sources.ts';
import { translate, type Gap } from './translate.ts';

export interface CheckResult {
  readonly valid: boolean;
  readonly name?: string;
  readonly hooks?: number;
  readonly errors: readonly Problem[];
  readonly gaps: readonly Gap[];
}

/** Reads an extension's folder, for rendering to the `chosen` targets. */
export async function readExtension(
  folder: string,
  chosen: readonly Target[],
): Promise<Declaration & { sources: Source[] }> {
  const declaration = readDeclaration(folder, await loadTargets());
  const { sources, problems } = listSources(realpathSync(folder), chosen);
  return {
    extension: problems.length === 0 ? declaration.extension : undefined,
    problems: [...declaration.problems, ...problems],
    sources,
  };
}

/** A hook that a target cannot express leaves the extension valid; a command that would break somewhere does not. */
export async function checkExtension(folder: string): Promise<CheckResult> {
  const targets = await loadTargets();
  const { extension, problems } = await readExtension(folder, targets);
  return {
    valid: problems.length === 0,
    name: extension?.name,
    hooks: extension?.hooks.length,
    errors: problems,
    gaps: extension ? targets.flatMap((target) => translate(extension, target).gaps) : [],
  };
}
