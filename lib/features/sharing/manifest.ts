import { isTombstone } from '../../model/summary.ts';
import type { Manifest } from '../../store/trace-store.ts';

export const isForgotten = ({ summary }: Manifest): boolean => isTombstone(summary);

export const titleIn = ({ summary }: Manifest): string => (isTombstone(summary) ? '' : summary.title);

/** Capped, because a remote may send the highest valid generation, and a higher one could not be read back. */
export const nextGeneration = (...manifests: readonly Pick<Manifest, 'summary'>[]): number =>
  Math.min(Number.MAX_SAFE_INTEGER, Math.max(1, ...manifests.map(({ summary }) => summary.generation)) + 1);
