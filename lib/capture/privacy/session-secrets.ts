import type { AgentTraceEvent, RedactedEvent, SessionKey } from '../../model/event.ts';
import type { Redactor } from '../../redact/redactor.ts';
import { holdsAny } from '../../redact/repeats.ts';
import { stemOf } from '../../store/layout.ts';
import { fingerprintOf, latestPrints, recognise, type Fingerprint } from '../../support/fingerprint.ts';

/** What is kept on disk of a session's secrets. */
export interface SecretTraces {
  /** Of the values that are too random to be guessed from one. */
  readonly secrets?: readonly Fingerprint[];
  /** The transcripts' events in which a secret was first found. Undefined if no seal has kept track. */
  readonly secretEvents?: readonly string[];
}

const MAX_FINGERPRINTS = 100;

/**
 * The values that were taken out of a session, which go wherever it repeats them. They are held in memory only. A later
 * seal finds them again in the transcript's events or, where only a hook saw them, by their fingerprints.
 */
export class SessionSecrets {
  readonly #session: SessionKey;
  readonly #base: Redactor;
  /** Each value, and whether the stored records may still hold it. */
  readonly #values = new Map<string, boolean>();
  readonly #events: Set<string>;
  readonly #found = new Set<string>();
  readonly #earlierPrints: readonly Fingerprint[];
  readonly #newPrints: Fingerprint[] = [];
  #strict?: { readonly values: string[]; readonly redactor: Redactor };

  constructor(session: SessionKey, redactor: Redactor, { secrets = [], secretEvents = [] }: SecretTraces) {
    this.#session = session;
    this.#base = redactor;
    this.#events = new Set(secretEvents);
    this.#earlierPrints = secrets;
  }

  /** Notes the values that a transcript's event lost. */
  add(event: string | undefined, values: Iterable<string>): void {
    for (const value of values) {
      if (this.#values.has(value)) continue;
      this.#values.set(value, event === undefined || !this.#events.has(event));
      if (event !== undefined) this.#found.add(event);
    }
  }

  /** Takes on the values that an earlier step of the same seal knew, and has taken out of what is stored. */
  inherit(earlier: SessionSecrets): void {
    for (const value of earlier.#values.keys()) this.#values.set(value, false);
  }

  /** Notes the values that a hook took out, or that the agent's environment holds. */
  addPrints(prints: readonly Fingerprint[]): void {
    const digests = new Set(this.#earlierPrints.map(([, , digest]) => digest));
    this.#newPrints.push(...prints.filter(([, , digest]) => !digests.has(digest)));
  }

  /** Whether the records that were stored before may hold a value that is known only now. */
  get hasNews(): boolean {
    return this.#newPrints.length > 0 || [...this.#values.values()].includes(true);
  }

  /** Looks for the fingerprinted values in these JSON texts, so that `removeFrom` knows them. */
  recogniseIn(texts: () => readonly string[]): void {
    const salt = stemOf(this.#session);
    const prints = [...this.#earlierPrints, ...this.#newPrints];
    if (prints.length === 0) return;
    const held = new Set(Array.from(this.#values.keys(), (value) => fingerprintOf(value, salt)[2]));
    const lacking = prints.filter(([, , digest]) => !held.has(digest));
    for (const value of lacking.length > 0 ? recognise(lacking, salt, texts()) : []) this.#values.set(value, false);
  }

  /** The record itself if it holds none of the values. */
  removeFrom<Record extends AgentTraceEvent>(record: Record): Record | RedactedEvent {
    const { size } = this.#values;
    if (size === 0) return record;
    if (this.#strict?.values.length !== size) {
      const values = [...this.#values.keys()];
      this.#strict = { values, redactor: this.#base.knowing(values) };
    }
    return holdsAny(record, this.#strict.values) ? this.#strict.redactor.event(record) : record;
  }

  get traces(): SecretTraces {
    const prints = latestPrints([...this.#earlierPrints, ...this.#newPrints], MAX_FINGERPRINTS);
    return { secrets: prints, secretEvents: [...new Set([...this.#events, ...this.#found])] };
  }
}
