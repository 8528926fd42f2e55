import { isTombstone } from '../../model/summary.ts';
import type { Manifest } from '../../store/trace-store.ts';

export const isForgotten = ({ summary }: Manifest): boolean => isTombstone(summary);

export const titleIn = ({ summary }: Manifest): string => (isTombstone(summary) ? '' : summary.title);
