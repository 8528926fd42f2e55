import type { FlagValue } from '../flags.ts';
import type { CommandType } from '../lookup.ts';

export interface Flag {
  /** The short one first. */
  readonly names: readonly string[];
  readonly description: string;
  readonly value?: FlagValue;
}

/** What a command takes. */
export interface Signature {
  readonly flags: readonly Flag[];
  readonly operand?: { readonly name: string; readonly isRequired: boolean };
  /** The name of further operands, which come after `--`. */
  readonly trailing?: string;
}

/** The calls by which an option describes itself to clipanion's parser. */
interface Builder {
  addOption(option: { names: string[]; description?: string; hidden?: boolean }): void;
  addPositional(operand: { name: string; required?: boolean }): void;
  addRest(operand: { name: string; required?: number }): void;
}

interface Declaration {
  readonly value?: FlagValue;
  definition?(builder: Builder, key: string): void;
}

export const GLOBAL_FLAGS: readonly Flag[] = [
  { names: ['-C'], value: { placeholder: 'DIR' }, description: 'Run as if started in this folder' },
  { names: ['--json'], description: 'Print the result as JSON' },
  { names: ['-q', '--quiet'], description: 'Print errors only' },
  { names: ['-h', '--help'], description: "Show a command's flags and examples" },
];

/** Until a command line is parsed, a command's fields hold the declarations of its options. */
export function signatureOf(Type: CommandType): Signature {
  const flags: Flag[] = [];
  let operand: Signature['operand'];
  let trailing: string | undefined;
  for (const [key, declaration] of Object.entries(new Type()) as [string, Declaration | undefined][]) {
    const builder: Builder = {
      addOption({ names, description = '', hidden }) {
        if (!hidden) flags.push({ names, description, value: declaration?.value });
      },
      addPositional: ({ name, required = true }) => (operand = { name, isRequired: required }),
      addRest({ name, required = 0 }) {
        if (operand) trailing = name;
        else operand = { name, isRequired: required > 0 };
      },
    };
    if (key !== 'help') declaration?.definition?.(builder, key);
  }
  return { flags, operand, trailing };
}

/** `-o, --output FILE` */
export function labelOf({ names, value }: Flag): string {
  return [names.join(', '), value?.placeholder].filter(Boolean).join(' ');
}
