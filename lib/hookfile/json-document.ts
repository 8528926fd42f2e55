import { createScanner, type Node } from 'jsonc-parser';
import { nodeAt, parseJsonTree, valueAt, type JsonPath } from './json-tree.ts';
import { lineEnding, splice } from './text-edit.ts';

interface Token {
  readonly offset: number;
  readonly text: string;
}

const endOf = (node: Node): number => node.offset + node.length;
const isComment = ({ text }: Token): boolean => text.startsWith('/');

/** A JSON file under edit. An edit touches no byte outside the value, and `remove` exactly undoes `append`. */
export class JsonDocument {
  readonly file: string;
  readonly #allowsComments: boolean;
  #text: string;
  #root: Node;

  constructor(file: string, text: string, allowsComments = false) {
    this.file = file;
    this.#allowsComments = allowsComments;
    this.#text = text;
    this.#root = parseJsonTree(file, text, allowsComments);
  }

  get text(): string {
    return this.#text;
  }

  get(path: JsonPath): unknown {
    return valueAt(this.#root, path);
  }

  /** What stands between the brackets of an empty object or array; undefined for anything else. */
  interior(path: JsonPath): string | undefined {
    const node = nodeAt(this.#root, path);
    return node?.children?.length === 0 ? this.#text.slice(node.offset + 1, endOf(node) - 1) : undefined;
  }

  setInterior(path: JsonPath, interior: string): void {
    const node = this.#node(path);
    this.#update(splice(this.#text, node.offset + 1, endOf(node) - 1, interior));
  }

  /** Adds a last item to an array, or with `key` a last property to an object, laid out like its neighbours. */
  append(path: JsonPath, value: unknown, key?: string): void {
    const container = this.#node(path);
    const last = container.children?.at(-1);
    const [lead, trail] = last ? [this.#spaceBefore(last), ''] : this.#padding(container);
    const label = key === undefined ? '' : `${JSON.stringify(key)}:${lead === '' ? '' : ' '}`;
    const item = lead + label + this.#layOut(value, lead);
    if (last) this.#update(splice(this.#text, endOf(last), endOf(last), `,${item}`));
    else this.setInterior(path, item + trail);
  }

  replace(path: JsonPath, value: unknown): void {
    const node = this.#node(path);
    this.#update(splice(this.#text, node.offset, endOf(node), this.#layOut(value, this.#spaceBefore(node))));
  }

  /** Removes an item or a property with its comma. Comments stay, even those inside it. */
  remove(path: JsonPath): void {
    const value = this.#node(path);
    const node = value.parent?.type === 'property' ? value.parent : value;
    const siblings = node.parent?.children ?? [];
    const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(node) + step]);
    const before = this.#tokens(previous ? endOf(previous) : (node.parent?.offset ?? 0), node.offset);
    const after = next ? this.#tokens(endOf(node), next.offset) : [];
    const comma = (next ? after : before).find(({ text }) => text === ',')?.offset;
    const lead = this.#spaceBefore(node);
    const newLine = lead.includes('\n') ? lead : lineEnding(this.#text);
    const comments = this.#tokens(node.offset, endOf(node)).filter(isComment);
    const kept = comments.map(({ text }) => text + newLine).join('');

    if (next && comma !== undefined) {
      const rest = splice(this.#text, comma, comma + 1).slice(endOf(node));
      return this.#update(this.#text.slice(0, node.offset) + kept + rest.trimStart());
    }
    // A line comment needs a line break after it, but only one.
    const endsLine = /[\r\n]/.test(this.#text.charAt(endOf(node)));
    const keepsLead = kept !== '' || (before.some(isComment) && !endsLine);
    const start = node.offset - (keepsLead ? 0 : lead.length);
    const text = splice(this.#text, start, endOf(node), endsLine ? kept.trimEnd() : kept);
    this.#update(comma === undefined ? text : splice(text, comma, comma + 1));
  }

  #node(path: JsonPath): Node {
    const node = nodeAt(this.#root, path);
    if (!node) throw new Error(`${this.file} has no ${path.join('.')}`);
    return node;
  }

  #update(text: string): void {
    this.#root = parseJsonTree(this.file, text, this.#allowsComments);
    this.#text = text;
  }

  #tokens(start: number, end: number): Token[] {
    const part = this.#text.slice(start, end);
    const scanner = createScanner(part);
    const tokens: Token[] = [];
    while (scanner.getPosition() < part.length) {
      scanner.scan();
      const offset = scanner.getTokenOffset();
      tokens.push({ offset: start + offset, text: part.slice(offset, scanner.getPosition()) });
    }
    return tokens;
  }

  /** The white space before a node, from its last line break on. */
  #spaceBefore(node: Node): string {
    const space = this.#text.slice(this.#text.slice(0, node.offset).trimEnd().length, node.offset);
    return /\r?\n[ \t]*$/.exec(space)?.[0] ?? space;
  }

  /** What goes before and after the first item of a container. A file on one line stays on one. */
  #padding(container: Node): [lead: string, trail: string] {
    const root = this.#root;
    if (container !== root && !this.#text.slice(root.offset, endOf(root)).includes('\n')) return ['', ''];
    const line = this.#text.slice(this.#text.lastIndexOf('\n', container.offset) + 1, container.offset);
    const trail = lineEnding(this.#text) + (/^[ \t]*/.exec(line)?.[0] ?? '');
    return [trail + this.#indentUnit(), trail];
  }

  #indentUnit(): string {
    return /\n([ \t]+)"/.exec(this.#text)?.[1] ?? '  ';
  }

  #layOut(value: unknown, lead: string): string {
    if (!lead.includes('\n')) return JSON.stringify(value);
    return JSON.stringify(value, undefined, this.#indentUnit()).replaceAll('\n', lead);
  }
}
