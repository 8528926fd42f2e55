const MARKER = /(\[REDACTED:[a-z0-9-]+\])/;

/** A shorter match may be chance, such as a space or a dash inside a secret. */
const MIN_SURE_MATCH = 8;

export const hasMarker = (text: string): boolean => text.includes('[REDACTED:') && MARKER.test(text);

/** Reads a redacted text as runs of plain text, each but the last followed by a marker. */
class Runs {
  readonly #parts: string[];
  #index = 0;
  /** What is left of the present run. */
  rest: string;
  /** How much has matched since this text's last marker. */
  matched = Infinity;

  constructor(text: string) {
    this.#parts = text.split(MARKER);
    this.rest = this.#parts[0] ?? '';
  }

  get markersLeft(): number {
    return (this.#parts.length - 1 - this.#index) / 2;
  }

  /** A marker has just been passed, and may stand for more of the other text. */
  get isOpen(): boolean {
    return this.matched === 0;
  }

  get isAtMarker(): boolean {
    return this.rest === '' && this.markersLeft > 0;
  }

  take(length: number): string {
    const taken = this.rest.slice(0, length);
    this.rest = this.rest.slice(length);
    return taken;
  }

  passMarker(): string {
    this.#index += 2;
    this.rest = this.#parts[this.#index] ?? '';
    this.matched = 0;
    return this.#parts[this.#index - 1] ?? '';
  }
}

/** After `skip` characters of `side`, the two texts agree for `length`. */
interface Match {
  readonly side: Runs;
  readonly skip: number;
  readonly length: number;
}

/**
 * Takes out of `text` whatever `model`, another redaction of the same original, has a marker for, and adds it to
 * `removed`. Only what both show is kept. Undefined if they cannot have had one original.
 */
export function copyMarkers(text: string, model: string, removed: Set<string>): string | undefined {
  const [ours, theirs] = [new Runs(text), new Runs(model)];
  const pieces: string[] = [];
  let [result, ourMarkers, theirMarker] = ['', '', ''];
  const skip = (side: Runs, length: number): void => {
    const piece = side.take(length);
    if (side === ours && piece !== '') pieces.push(piece);
  };
  for (;;) {
    while (ours.isAtMarker) ourMarkers += ours.passMarker();
    while (theirs.isAtMarker) theirMarker = theirs.passMarker();
    const match = bestMatch(ours, theirs);
    if (!match) {
      // One of the two runs lies wholly under the other text's marker.
      const hidden = [ours, theirs].filter((side) => side.markersLeft > 0 && (side === ours ? theirs : ours).isOpen);
      const [side] = hidden.sort((a, b) => b.markersLeft - a.markersLeft);
      const doubtful = [ours, theirs].find(({ matched }) => matched > 0 && matched < MIN_SURE_MATCH);
      if (side) skip(side, side.rest.length);
      else if (doubtful) doubtful.matched = 0;
      else return undefined;
      continue;
    }
    skip(match.side, match.skip);
    theirs.take(match.length);
    result += (ourMarkers || theirMarker) + ours.take(match.length);
    ourMarkers = theirMarker = '';
    for (const side of [ours, theirs]) side.matched += match.length;
    if (ours.rest + theirs.rest === '' && ours.markersLeft + theirs.markersLeft === 0) break;
  }
  for (const piece of pieces) removed.add(piece);
  return result;
}

/** For two texts that cannot be aligned: the start that they share, and a marker of `model` for the rest. */
export function sharedStart(text: string, model: string): string {
  const [start = '', marker = ''] = model.split(MARKER, 2);
  let length = 0;
  while (length < start.length && start[length] === text[length]) length++;
  return start.slice(0, length) + marker;
}

function bestMatch(ours: Runs, theirs: Runs): Match | undefined {
  const [short, long] = ours.rest.length < theirs.rest.length ? [ours, theirs] : [theirs, ours];
  const mayEnd = short.markersLeft > 0 || (short.rest === long.rest && (short.rest !== '' || long.markersLeft === 0));
  if (mayEnd && long.rest.startsWith(short.rest)) return { side: ours, skip: 0, length: short.rest.length };
  const matches = [theirs.isOpen && resumeIn(ours, theirs), ours.isOpen && resumeIn(theirs, ours)];
  return matches.filter((match): match is Match => Boolean(match)).sort((a, b) => b.length - a.length)[0];
}

/** Where in `side` the run after the other text's marker begins. */
function resumeIn(side: Runs, { rest: run, markersLeft }: Runs): Match | undefined {
  const { rest } = side;
  if (markersLeft === 0 && side.markersLeft === 0) {
    return rest.endsWith(run) ? { side, skip: rest.length - run.length, length: run.length } : undefined;
  }
  const whole = markersLeft > 0 ? rest.indexOf(run) : -1;
  if (whole >= 0) return { side, skip: whole, length: run.length };
  // The run may also be cut short by this side's next marker.
  for (let skip = Math.max(0, rest.length - run.length); side.markersLeft > 0 && skip < rest.length; skip++) {
    if (rest[skip] === run[0] && run.startsWith(rest.slice(skip))) return { side, skip, length: rest.length - skip };
  }
  return undefined;
}
