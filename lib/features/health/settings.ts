import type { Repository } from '../../git/repository.ts';
import { LibraError } from '../../model/errors.ts';
import { peekRules, ruleDifferences } from '../../settings/remembered.ts';
import { readSettings, SETTINGS_FILE } from '../../settings/settings.ts';
import { slowPatterns } from '../../settings/slow-patterns.ts';
import { plural } from '../../text/wording.ts';
import { failed, type Check } from './checks/check.ts';

export interface SettingsNote {
  readonly code: 'broken' | 'slow-pattern' | 'remembered' | 'unaccepted' | 'unknown-key';
  readonly message: string;
}

/** Each way in which recording does not simply follow the settings file. */
export function settingsNotes(repository: Repository): SettingsNote[] {
  try {
    const settings = readSettings(repository.workTree);
    const { remembered, unaccepted } = ruleDifferences(repository, settings);
    const notes: SettingsNote[] = [];
    const note = (code: SettingsNote['code'], message: string): number => notes.push({ code, message });
    const see = 'see `libra settings`';
    for (const { message, hint } of checkSettings(repository)) note('slow-pattern', `${message}. ${hint}`);
    if (remembered.length > 0)
      note(
        'remembered',
        `${plural(remembered.length, 'rule holds', 'rules hold')} that ${SETTINGS_FILE} lacks; ${see}`,
      );
    if (unaccepted.length > 0)
      note('unaccepted', `${plural(unaccepted.length, 'new exception is', 'new exceptions are')} not in force; ${see}`);
    for (const key of settings.ignored ?? []) note('unknown-key', `this libra does not know "${key}", and ignores it`);
    return notes;
  } catch (error) {
    if (!(error instanceof LibraError)) throw error;
    return [{ code: 'broken', message: `${error.message}; no content is recorded until it is mended` }];
  }
}

/** Throws if the file is broken. */
export function checkSettings(repository: Repository): Check[] {
  const { patterns } = peekRules(repository);
  const hint = `Mend it in ${SETTINGS_FILE}, then run \`libra settings --accept\`.`;
  return slowPatterns(repository)
    .filter((pattern) => patterns.includes(pattern))
    .map((pattern) => failed('settings', `the pattern ${pattern} ran out of time, which drops the text`, hint));
}
