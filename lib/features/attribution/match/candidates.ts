import { splitAtMarkers } from '../../../model/marker.ts';
import { addTo } from '../../../support/collections.ts';
import { MARK } from '../../../evidence/evidence.ts';
import { isFiller } from '../../../evidence/keys.ts';
import type { Signed } from '../evidence-finder.ts';

export interface WrittenLine {
  readonly write: Signed;
  readonly position: number;
}

const HEAD_LENGTH = 16;

/** The first characters from a line on, which are the same however the text is wrapped. */
export function headAt(keys: readonly string[], position: number): string {
  const key = keys[position] ?? '';
  const text = key.length >= HEAD_LENGTH ? key : keys.slice(position, position + HEAD_LENGTH).join('');
  return text.slice(0, HEAD_LENGTH);
}

/** The writes that may explain a file, in order of time, and where in them each line stands. */
export class CandidateWrites {
  readonly writes: readonly Signed[];
  /** The written lines that hold a marker, as the text around the markers; the latest write first. */
  readonly redacted: (WrittenLine & { readonly parts: readonly string[] })[] = [];
  readonly #byKey = new Map<string, WrittenLine[]>();
  readonly #byHead = new Map<string, WrittenLine[]>();

  constructor(writes: readonly Signed[]) {
    this.writes = writes;
    for (const write of writes) {
      write.keys.forEach((key, position) => {
        if (write.marks[position] === MARK.kept || isFiller(key)) return;
        const place = { write, position };
        addTo(this.#byKey, key, place);
        addTo(this.#byHead, headAt(write.keys, position), place);
        const parts = key.includes(':') && key.includes(']') ? splitAtMarkers(key) : [];
        if (parts.length > 1) this.redacted.push({ ...place, parts });
      });
    }
    this.redacted.sort((a, b) => b.write.at - a.write.at);
  }

  withKey(key: string): readonly WrittenLine[] {
    return this.#byKey.get(key) ?? [];
  }

  withHead(head: string): readonly WrittenLine[] {
    return this.#byHead.get(head) ?? [];
  }
}
