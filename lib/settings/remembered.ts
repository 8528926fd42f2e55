import { existsSync } from 'node:fs';
import * as v from 'valibot';
import { isOnDefaultBranch, readOnDefaultBranch } from '../git/default-branch.ts';
import type { Repository } from '../git/repository.ts';
import { unlessSystemError } from '../model/errors.ts';
import { localPath, readLocal, writeLocal } from '../git/local.ts';
import {
  DEFAULTS,
  parseSettings,
  readSettings,
  SETTINGS_FILE,
  unlessBroken,
  type RedactionSettings,
  type Settings,
} from './settings.ts';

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
  /** Whether there have ever been any. */
  readonly hadRules: boolean;
  /** The default branch's rules that have been taken into account, so that one which was dropped does not return. */
  readonly committed?: readonly Rule[];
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
  return inForce(remember(repository, settings), settings);
}

/** As `rulesInForce`, for a check that must write nothing. */
export function peekRules(repository: Repository): RedactionSettings {
  const settings = readSettings(repository.workTree);
  return inForce(memoryAfter(repository, load(repository), settings), settings);
}

/** For a record that cannot wait until broken settings are mended: the remembered rules, and no file's content. */
export function standInRules(repository: Repository): RedactionSettings {
  return { ...listsOf(load(repository)?.rules.filter((rule) => !isException(rule)) ?? []), neverRecord: ['*'] };
}

/** Remembers the checkout's settings, unless they are broken. */
export function noteSettings(repository: Repository): void {
  unlessBroken(() => remember(repository, readSettings(repository.workTree)));
}

/** Remembers the rules that have reached the default branch while libra did not run there. It starts git. */
export function noteDefaultBranch(repository: Repository): void {
  const [memory, committed] = [remember(repository, readSettings(repository.workTree)), committedRules(repository)];
  const unseen = lacking(committed, memory.committed ?? []);
  if (unseen.length > 0)
    save(repository, { ...memory, rules: [...memory.rules, ...lacking(unseen, memory.rules)], committed });
}

export function ruleDifferences(repository: Repository, settings: Settings): RuleDifferences {
  const [written, { rules }] = [rulesOf(settings), memoryAfter(repository, load(repository), settings)];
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
  save(repository, { ...memoryOf(settings), hadRules: true, committed: committedRules(repository) });
}

function inForce({ rules }: Memory, settings: Settings): RedactionSettings {
  const isWritten = isAmong(rulesOf(settings));
  return listsOf(rules.filter((rule) => !isException(rule) || isWritten(rule)));
}

function remember(repository: Repository, settings: Settings): Memory {
  const saved = load(repository);
  const memory = memoryAfter(repository, saved, settings);
  // Having no settings is worth a file only where it saves each hook from asking git for the default branch's.
  const sparesGit = (): boolean => existsSync(localPath(repository, 'progress')) && !isOnDefaultBranch(repository);
  const isNews = saved
    ? JSON.stringify(memory) !== JSON.stringify(saved)
    : memory.hadRules || memory.remote !== undefined || sparesGit();
  // A clone that cannot be written to can still be read.
  if (isNews) unlessSystemError(() => save(repository, memory));
  return memory;
}

function memoryAfter(repository: Repository, saved: Memory | undefined, settings: Settings): Memory {
  const before = saved ?? startingMemory(repository, settings);
  const rules = updated(repository, before, rulesOf(settings));
  return { ...before, rules, hadRules: before.hadRules || rules.length > 0, remote: before.remote ?? settings.remote };
}

/** A clone that is first used on another branch starts from the default branch's settings, and not from that one's. */
function startingMemory(repository: Repository, settings: Settings): Memory {
  const memories = (isOnDefaultBranch(repository) ? [] : committedSettings(repository)).map(memoryOf);
  return memories.find(({ hadRules, remote }) => hadRules || remote) ?? memories[0] ?? memoryOf(settings);
}

function committedSettings(repository: Repository): Settings[] {
  return readOnDefaultBranch(repository, SETTINGS_FILE).flatMap(
    (text) => unlessBroken(() => parseSettings(text, SETTINGS_FILE)) ?? [],
  );
}

function committedRules(repository: Repository): Rule[] {
  const versions = committedSettings(repository).map((settings) =>
    rulesOf(settings).filter((rule) => !isException(rule)),
  );
  return versions.reduce((all, rules) => [...all, ...lacking(rules, all)], []);
}

function memoryOf(settings: Settings): Memory {
  const rules = rulesOf(settings);
  return { rules, hadRules: rules.length > 0, remote: settings.remote };
}

/** The default branch is trusted with a repository's first rules, and with withdrawing an exception for good. */
function updated(
  repository: Repository,
  { rules: known, hadRules }: Memory,
  written: readonly Rule[],
): readonly Rule[] {
  const [added, withdrawn] = [lacking(written, known), lacking(known, written).filter(isException)];
  const isTrusted = added.length + withdrawn.length > 0 && isOnDefaultBranch(repository);
  if (isTrusted && !hadRules) return written;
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

function listsOf(rules: readonly Rule[]): RedactionSettings {
  const valuesOf = (key: string): string[] => rules.filter((rule) => rule.key === key).map(({ value }) => value);
  const { redaction } = DEFAULTS;
  return { ...redaction, ...Object.fromEntries(Object.keys(redaction).map((key) => [key, valuesOf(key)])) };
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
  const path = localPath(repository, 'settings.json');
  // Most clones have no such file, and their hooks need not build the schema.
  if (!existsSync(path)) return undefined;
  const rules = v.array(v.object({ key: v.string(), value: v.string() }));
  const schema = v.object({
    rules,
    hadRules: v.boolean(),
    committed: v.optional(rules),
    remote: v.optional(v.string()),
  });
  return readLocal(schema, path);
}

function save(repository: Repository, memory: Memory): void {
  writeLocal(localPath(repository, 'settings.json'), memory);
}
