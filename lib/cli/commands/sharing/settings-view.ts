import type { SettingsComparison, SettingsResult } from '../../../features/sharing/settings.ts';
import type { Rule } from '../../../settings/remembered.ts';
import { oneLine } from '../../../text/printable.ts';

export function acceptStakes({ remembered, unaccepted, remote }: SettingsComparison): string[] {
  return [
    ...listed('Rules that this clone remembers, and .libra.json lacks:', remembered),
    ...listed('Exceptions that are new in .libra.json:', unaccepted),
    ...(remote
      ? [oneLine(`This clone is pinned to "${remote.pinned}", and this checkout uses "${remote.named}".`)]
      : []),
  ];
}

export function renderSettings(result: SettingsResult): string {
  const differences = acceptStakes(result);
  if (differences.length === 0) return 'This clone follows .libra.json as it is.';
  const outcome = result.accepted
    ? 'Accepted. This clone now follows .libra.json as it is.'
    : 'What the clone remembers holds until you run `libra settings --accept`.';
  return [...differences, outcome].join('\n');
}

function listed(heading: string, rules: readonly Rule[]): string[] {
  return rules.length > 0 ? [heading, ...rules.map(({ key, value }) => `  ${key}  ${oneLine(value)}`)] : [];
}
