import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isSystemError, LibraError, messageOf } from '../../../model/errors.ts';
import { batchesOf, type AnyText } from '../../../support/long-text.ts';
import { printable } from '../../../text/printable.ts';

/** A document that was written to a file, or that is still to be printed. */
export type Delivery = { readonly path: string; readonly bytes: number } | { readonly content: AnyText };

/** Writes the document if `-o` named a file. */
export function deliver(content: AnyText, file: string | undefined, cwd: string): Delivery {
  if (file === undefined || file === '-') return { content };
  const path = resolve(cwd, file);
  try {
    mkdirSync(dirname(path), { recursive: true });
    return { path, bytes: writeText(path, content) };
  } catch (cause) {
    if (!isSystemError(cause)) throw cause;
    throw new LibraError('io', `cannot write ${path}: ${messageOf(cause)}`, {
      hint: 'Give -o the name of a file in a folder that you can write to.',
      cause,
    });
  }
}

function writeText(path: string, text: AnyText): number {
  const file = openSync(path, 'w');
  let bytes = 0;
  try {
    for (const batch of batchesOf(text)) {
      writeFileSync(file, batch);
      bytes += Buffer.byteLength(batch);
    }
  } finally {
    closeSync(file);
  }
  return bytes;
}

/** Every format is printable as it is. */
export function renderDelivery(delivery: Delivery): AnyText {
  return 'content' in delivery ? delivery.content : `Wrote ${printable(delivery.path)}`;
}
