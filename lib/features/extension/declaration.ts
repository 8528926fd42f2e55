import { join } from 'node:path';
import type { Node } from 'jsonc-parser';
import * as v from 'valibot';
import { UnparseableFile } from '../../hookfile/errors.ts';
import { nodeAt, parseJsonTree, valueAt, type JsonPath } from '../../hookfile/json-tree.ts';
import { readExactly } from '../../hookfile/plan.ts';
import { NEUTRAL_EVENTS, type Target } from '../../hookfile/target.ts';
import { placeOf } from '../../hookfile/text-edit.ts';
import { LibraError } from '../../model/errors.ts';
import { isObject } from '../../support/json.ts';
import { quotingOfRoots } from './quoting.ts';
import { Extension, HOOK_FIELDS, ROOT_TOKEN } from './schema.ts';

const DECLARATION = 'extension.json';

export interface Problem {
  /** Relative to the extension's folder. */
  readonly file: string;
  /** Such as `hooks[1].event`, and `line 9, column 16`. */
  readonly path?: string;
  readonly place?: string;
  readonly message: string;
  /** A hazard renders, but would not work everywhere. */
  readonly severity: 'error' | 'hazard';
}

export interface Declaration {
  /** Left out if there is any error. */
  readonly extension?: Extension;
  readonly problems: readonly Problem[];
}

type Fault = readonly [path: JsonPath, message: string, severity?: Problem['severity']];

const MAX_CHARACTERS = 1024 * 1024;
/** Limits the errors reported, because finding each one's line takes a pass over the file. */
const MAX_FAULTS = 1000;

/** Reads a folder's extension.json, and finds everything that is wrong with it. */
export function readDeclaration(folder: string, targets: readonly Target[]): Declaration {
  const file = join(folder, DECLARATION);
  try {
    const text = readExactly(file);
    if (text === undefined) {
      throw new LibraError('not-found', `there is no ${DECLARATION} in ${folder}`, {
        hint: `Name the folder that holds ${DECLARATION}.`,
      });
    }
    if (text.length > MAX_CHARACTERS) throw new UnparseableFile(file, 'it is larger than 1 MiB');
    return validate(text, parseJsonTree(file, text), targets);
  } catch (error) {
    if (!(error instanceof UnparseableFile)) throw error;
    return { problems: [{ file: DECLARATION, message: `cannot be parsed: ${error.reason}`, severity: 'error' }] };
  }
}

/** `extension.json, line 9, column 16: hooks[1].event must be …` */
export function describeProblem({ file, place, path, message }: Problem): string {
  return `${file}${place ? `, ${place}` : ''}: ${path ? `${path} ` : ''}${message}`;
}

function validate(text: string, root: Node, targets: readonly Target[]): Declaration {
  const parsed = v.safeParse(Extension, valueAt(root, []));
  const faults: Fault[] = [
    ...(parsed.issues ?? []).map(({ path = [], message }): Fault => [path.map(({ key }) => key as string), message]),
    ...hookFaults(valueAt(root, ['hooks']), targets),
  ];
  if (faults.length > MAX_FAULTS) throw new UnparseableFile(DECLARATION, `it has more than ${MAX_FAULTS} errors`);
  const problems = faults
    .map(([path, message, severity = 'error']) => ({ offset: offsetOf(root, path), path, message, severity }))
    .toSorted((a, b) => a.offset - b.offset)
    .map(({ offset, path, ...rest }) => ({
      file: DECLARATION,
      path: nameOf(path),
      place: placeOf(text, offset),
      ...rest,
    }));
  const isValid = parsed.success && problems.every(({ severity }) => severity !== 'error');
  return { extension: isValid ? parsed.output : undefined, problems };
}

/** These rules look at the raw hooks, so that one error does not hide another. */
function* hookFaults(hooks: unknown, targets: readonly Target[]): Generator<Fault> {
  const ids = new Set<unknown>();
  for (const [index, hook] of (Array.isArray(hooks) ? hooks : []).entries()) {
    if (!isObject(hook)) continue;
    const at = (key: string): JsonPath => ['hooks', index, key];
    for (const key of Object.keys(hook).filter((name) => !Object.hasOwn(HOOK_FIELDS, name))) {
      yield [at(key), `is not a field of a hook; those are ${Object.keys(HOOK_FIELDS).join(', ')}`];
    }
    if (typeof hook.id === 'string' && ids.has(hook.id)) yield [at('id'), `repeats "${hook.id}"; ids must be unique`];
    ids.add(hook.id);
    const event = NEUTRAL_EVENTS.find((name) => name === hook.event);
    const takesMatcher = targets.some(({ events, toolEvents }) => !event || toolEvents.includes(events[event] ?? ''));
    if (hook.matcher !== undefined && !takesMatcher) yield [at('matcher'), `is not allowed: ${event} takes no matcher`];
    if (typeof hook.command !== 'string') continue;
    if (hook.powershell !== undefined && hook.command.includes('#>'))
      yield [at('command'), 'has #>, which would end the comment that hides it from PowerShell'];
    for (const hazard of commandHazards(hook.command, targets)) yield [at('command'), hazard, 'hazard'];
  }
}

function* commandHazards(command: string, targets: readonly Target[]): Generator<string> {
  const quoting = quotingOfRoots(command);
  if (quoting.includes('none')) yield `has ${ROOT_TOKEN} outside double quotes, which breaks on a path with a space`;
  if (quoting.includes('single')) yield `has ${ROOT_TOKEN} where the shell keeps it literal; put it in double quotes`;
  if (/\$extensionRoot\b/.test(command)) yield `has $extensionRoot, which is not replaced; write "${ROOT_TOKEN}"`;
  for (const { rootToken, label } of targets) {
    if (rootToken && command.includes(rootToken)) yield `has ${rootToken}, which is ${label}'s; write "${ROOT_TOKEN}"`;
  }
}

/** A missing value is placed at what should hold it. */
function offsetOf(root: Node, path: JsonPath): number {
  return nodeAt(root, path)?.offset ?? offsetOf(root, path.slice(0, -1));
}

function nameOf(path: JsonPath): string {
  return path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
    .join('')
    .slice(1);
}
