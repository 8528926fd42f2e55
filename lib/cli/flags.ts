import { agentNamed } from '../agents/registry.ts';
import { usageError } from '../model/errors.ts';
import { parseMoment } from '../support/since.ts';

export function agentFlag(name: string | undefined): string | undefined {
  return name === undefined ? undefined : agentNamed(name).name;
}

export function sinceFlag(text: string | undefined): string | undefined {
  return text === undefined ? undefined : parseMoment(text, '--since');
}

/** `--limit N` or `--all`; undefined for no limit. */
export function limitFlag(limit: string | undefined, all: boolean, usual: number): number | undefined {
  if (limit === undefined) return all ? undefined : usual;
  if (all) throw usageError('--limit and --all contradict each other', 'Give one of them.');
  if (!/^[1-9]\d*$/.test(limit)) throw usageError(`--limit cannot read "${limit}"`, 'Give a whole number above 0.');
  return Number(limit);
}
