/** Pieces are gathered to this length before they are written. */
const BATCH_LENGTH = 1 << 16;

/** A text that is made piece by piece as it is written out, so that tens of megabytes are never held at once. */
export class LongText {
  readonly pieces: () => Iterable<string>;

  constructor(pieces: () => Iterable<string>) {
    this.pieces = pieces;
  }

  /** Like `items.map(render).join(separator)`. */
  static of<Item>(items: readonly Item[], render: (item: Item) => string, separator = ''): LongText {
    return new LongText(function* () {
      for (const [index, item] of items.entries()) yield (index > 0 ? separator : '') + render(item);
    });
  }

  toString(): string {
    return [...this.pieces()].join('');
  }

  toJSON(): string {
    return this.toString();
  }
}

export type AnyText = string | LongText;

export function concatenated(...texts: readonly AnyText[]): LongText {
  return new LongText(function* () {
    for (const text of texts) yield* typeof text === 'string' ? [text] : text.pieces();
  });
}

/** A text and a final newline, in parts that are worth a write each. An empty text gives none. */
export function* batchesOf(text: AnyText): Generator<string> {
  let batch = '';
  for (const piece of concatenated(text).pieces()) {
    if (batch.length >= BATCH_LENGTH && piece) {
      yield batch;
      batch = '';
    }
    batch += piece;
  }
  if (batch) yield `${batch}\n`;
}
