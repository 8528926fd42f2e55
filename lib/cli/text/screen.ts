import { styleText } from 'node:util';
import type { Env } from '../../support/environment.ts';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan' | 'inverse';

/** What a renderer needs to know about where its text goes. Through a pipe, output is plain and whole. */
export interface Screen {
  readonly isTerminal: boolean;
  /** Columns; unlimited in a pipe. */
  readonly width: number;
  readonly paint: (style: Style, text: string) => string;
}

export function screenOf(stream: { isTTY?: boolean; columns?: number }, env: Env): Screen {
  const isTerminal = stream.isTTY === true;
  const isColoured = isTerminal && !env.NO_COLOR && env.TERM !== 'dumb';
  return {
    isTerminal,
    width: isTerminal ? stream.columns || 80 : Infinity,
    paint: (style, text) => (isColoured && text ? styleText(style, text) : text),
  };
}
