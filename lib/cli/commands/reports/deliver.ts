import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { LibraError, messageOf } from '../../../model/errors.ts';
import { printable } from '../../../text/printable.ts';

/** A document that was written to a file, or that is still to be printed. */
export type Delivery = { readonly path: string; readonly bytes: number } | { readonly content: string };

/** Writes the document if `-o` named a file. */
export function deliver(content: string, file: string | undefined, cwd: string): Delivery {
  if (file === undefined || file === '-') return { content };
  const path = resolve(cwd, file);
  const bytes = Buffer.from(`${content}\n`);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes);
  } catch (cause) {
    throw new LibraError('io', `cannot write ${path}: ${messageOf(cause)}`, {
      hint: 'Give -o the name of a file in a folder that you can write to.',
      cause,
    });
  }
  return { path, bytes: bytes.length };
}

/** Every format is printable as it is. */
export function renderDelivery(delivery: Delivery): string {
  return 'content' in delivery ? delivery.content : `Wrote ${printable(delivery.path)}`;
}
