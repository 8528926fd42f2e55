import { once } from 'node:events';
import type { Writable } from 'node:stream';
import type { LibraError } from '../model/errors.ts';
import type { Env } from '../support/environment.ts';
import type { GlobalFlags } from '../support/global-flags.ts';
import { batchesOf, type AnyText } from '../support/long-text.ts';
import { oneLine } from '../text/printable.ts';
import { formatError, formatResult } from './envelope.ts';
import { screenOf, type Screen } from './text/screen.ts';
import { prose } from './text/wrap.ts';

export type Stream = Writable & { readonly isTTY?: boolean; readonly columns?: number; readonly rows?: number };

/** Turns a command's data into text with no final newline. It passes captured text through `printable`. */
export type Renderer<Data> = (data: Data, screen: Screen) => AnyText;

const CLEAR_LINE = '\r\x1b[K';

/** The one reporter: results on stdout, as text or JSON; errors, warnings and progress on stderr. */
export class Output {
  readonly #stdout: Stream;
  readonly #stderr: Stream;
  readonly #env: Env;
  readonly #flags: GlobalFlags;
  #progressAt = 0;
  #step = '';

  constructor(streams: { stdout: Stream; stderr: Stream }, env: Env, flags: GlobalFlags) {
    this.#stdout = streams.stdout;
    this.#stderr = streams.stderr;
    this.#env = env;
    this.#flags = flags;
  }

  get isJson(): boolean {
    return this.#flags.json;
  }

  async result<Data>(command: string, data: Data, render: Renderer<Data>): Promise<void> {
    this.endProgress();
    if (this.#flags.json) return this.#write(formatResult(command, data));
    if (this.#flags.quiet) return;
    const text = render(data, screenOf(this.#stdout, this.#env));
    if (this.#isTall(text) && (await (await import('./pager.ts')).page(`${text.toString()}\n`, this.#env))) return;
    await this.#write(text);
  }

  /** Something that went wrong without failing the command. With `--json`, put it in the data as well. */
  warn(message: string): void {
    this.note(`warning: ${message}`);
  }

  /** A remark that is no part of the result, such as what to do next. */
  note(message: string): void {
    this.endProgress();
    if (!this.#flags.json && !this.#flags.quiet) this.#stderr.write(`${this.#fitted(message)}\n`);
  }

  /** Rewrites one line on a terminal: at once for a new step, and ten times a second while only its counts change. */
  readonly progress = (message: string): void => {
    if (!this.#stderr.isTTY || this.#env.TERM === 'dumb' || this.#flags.json || this.#flags.quiet) return;
    const step = message.replaceAll(/\d/g, '');
    if (step === this.#step && Date.now() - this.#progressAt < 100) return;
    this.#step = step;
    this.#progressAt = Date.now();
    // git may ask for a password on the same line.
    this.#stderr.write(`${CLEAR_LINE}${oneLine(message).slice(0, (this.#stderr.columns || 80) - 3)}… `);
  };

  error(error: LibraError): void {
    this.endProgress();
    const text = formatError(error, this.#flags.json);
    this.#stderr.write(this.#flags.json ? text : this.#fitted(text));
  }

  endProgress(): void {
    if (this.#progressAt > 0) this.#stderr.write(CLEAR_LINE);
    this.#progressAt = 0;
  }

  async #write(text: AnyText): Promise<void> {
    for (const batch of batchesOf(text)) if (!this.#stdout.write(batch)) await once(this.#stdout, 'drain');
  }

  #isTall(text: AnyText): boolean {
    if (!this.#stdout.isTTY) return false;
    const [start = ''] = batchesOf(text);
    return start.split('\n').length > (this.#stdout.rows || Infinity);
  }

  #fitted(text: string): string {
    return prose(text, screenOf(this.#stderr, this.#env).width);
  }
}
