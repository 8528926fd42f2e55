import { usageError } from '../../../model/errors.ts';

export function choiceFlag<Choice extends string>(flag: string, value: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === value);
  if (choice === undefined) throw usageError(`${flag} cannot be "${value}"`, `Use one of: ${choices.join(', ')}.`);
  return choice;
}
