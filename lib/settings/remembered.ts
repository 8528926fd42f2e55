import { existsSync } from 'node:fs';
import * as v from 'valibot';
import { isOnDefaultBranch } from '../git/default-branch.ts';
import type { Repository } from '../git/repository.ts';
import { unlessSystemError } from '../model/errors.ts';
import { localPath, readLocal } from '../store/local.ts';
import { writePrivate } from '../support/files.ts';
import { readSettings, type RedactionSettings, type Settings } from './settings.ts';

/*
 * Any checkout can change the settings file, so a clone remembers what it has seen there. An entry that protects holds
 * from the moment that it is seen. An exception holds only while the file has it, and only if the clone has accepted it.
 */

/** One entry of one of the lists under `redaction`. */
export interface Rule {
  readonly key: string;
  readonly value: string;
}

interface Memory {
  /** In order, since the last match of `neverRecord` counts. */
  readonly rules: readonly Rule[];
  /** The first trace remote that the settings named. */
  readonly remote?: string;
}

/** How the rules in force differ from the file's. */
export interface RuleDifferences {
  /** In force, though the file lacks them. */
  readonly remembered: readonly Rule[];
  /** The file's exceptions that are not in force. */
  readonly unaccepted: readonly Rule[];
}

/** The redaction that applies in this clone, whatever is checked out. Throws if the settings file is broken. */
export function rulesInForce(repository: Repository): RedactionSettings {
  const settings = readSettings(repository.workTree);
  const isWritten = isAmong(rulesOf(settings));
  const inForce = remember(repository, settings).rules.filter((rule) => !isException(rule) || isWritten(rule));
  const valuesOf = (key: string): string[] => inForce.filter((rule) => rule.key === key).map(({ value }) => value);
  return {
    ...settings.redaction,
    ...Object.fromEntries(Object.keys(settings.redaction).map((key) => [key, valuesOf(key)])),
  };
}

export function ruleDifferences(repository: Repository, settings: Settings): RuleDifferences {
  const [written, { rules }] = [rulesOf(settings), remember(repository, settings)];
  return {
    remembered: lacking(rules, written).filter((rule) => !isException(rule)),
    unaccepted: lacking(written, rules),
  };
}

/** The trace remote that the settings named first, on any branch. */
export function firstNamedRemote(repository: Repository, settings: Settings): string | undefined {
  return remember(repository, settings).remote;
}

/** Makes these settings all that the clone remembers. */
export function acceptSettings(repository: Repository, settings: Settings): void {
  save(repository, { rules: rulesOf(settings), remote: settings.remote });
}

function remember(repository: Repository, settings: Settings): Memory {
  const before = load(repository);
  const written = rulesOf(settings);
  const memory = {
    rules: before ? updated(repository, before.rules, written) : written,
    remote: before?.remote ?? settings.remote,
  };
  const isNews = before
    ? JSON.stringify(memory) !== JSON.stringify(before)
    : written.length > 0 || settings.remote !== undefined || existsSync(repository.libraDir);
  // A clone that cannot be written to can still be read.
  if (isNews) unlessSystemError(() => save(repository, memory));
  return memory;
}

/** The default branch is trusted with a repository's first rules, and with withdrawing an exception for good. */
function updated(repository: Repository, known: readonly Rule[], written: readonly Rule[]): readonly Rule[] {
  const [added, withdrawn] = [lacking(written, known), lacking(known, written).filter(isException)];
  const isTrusted = added.length + withdrawn.length > 0 && isOnDefaultBranch(repository);
  if (isTrusted && known.length === 0) return written;
  return [...(isTrusted ? lacking(known, withdrawn) : known), ...added.filter((rule) => !isException(rule))];
}

/** Whether an entry lets more be recorded. Any list but the two named here does. */
function isException({ key, value }: Rule): boolean {
  return key === 'neverRecord' ? value.startsWith('!') : key !== 'patterns';
}

function rulesOf({ redaction }: Settings): Rule[] {
  return Object.entries<readonly string[]>({ ...redaction }).flatMap(([key, values]) =>
    values.map((value) => ({ key, value })),
  );
}

function isAmong(rules: readonly Rule[]): (rule: Rule) => boolean {
  const names = new Set(rules.map(({ key, value }) => `${key} ${value}`));
  return ({ key, value }) => names.has(`${key} ${value}`);
}

function lacking(rules: readonly Rule[], others: readonly Rule[]): Rule[] {
  const isThere = isAmong(others);
  return rules.filter((rule) => !isThere(rule));
}

function load(repository: Repository): Memory | undefined {
  const rules = v.array(v.object({ key: v.string(), value: v.string() }));
  return readLocal(v.object({ rules, remote: v.optional(v.string()) }), localPath(repository, 'settings.json'));
}

function save(repository: Repository, memory: Memory): void {
  writePrivate(localPath(repository, 'settings.json'), JSON.stringify(memory));
}
