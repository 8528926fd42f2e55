import { getNodeValue, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { UnparseableFile } from './errors.ts';
import { BOM, placeOf } from './text-edit.ts';

export type JsonPath = readonly (string | number)[];

/** Each file's latest tree. One inspection opens a file many times, and nothing changes a tree. */
const latest = new Map<string, { text: string; allowsComments: boolean; root: Node }>();

/** Parses a file's text, keeping where each value stands. */
export function parseJsonTree(file: string, text: string, allowsComments = false): Node {
  const known = latest.get(file);
  if (known?.text === text && known.allowsComments === allowsComments) return known.root;
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text.startsWith(BOM) ? text.replace(BOM, ' ') : text, errors, {
      disallowComments: !allowsComments,
    });
  } catch (error) {
    throw error instanceof RangeError ? new UnparseableFile(file, 'it nests too deeply') : error;
  }
  const [first] = errors;
  if (first) throw new UnparseableFile(file, `${describe(first)} at ${placeOf(text, first.offset)}`);
  if (root?.type !== 'object') throw new UnparseableFile(file, 'it does not hold a JSON object');
  latest.set(file, { text, allowsComments, root });
  return root;
}

/** Of two properties with one name, the last counts, as it does for the tools. */
export function nodeAt(root: Node | undefined, path: JsonPath): Node | undefined {
  return path.reduce<Node | undefined>((node, step) => {
    if (typeof step === 'number') return node?.type === 'array' ? node.children?.[step] : undefined;
    if (node?.type !== 'object') return undefined;
    return node.children?.findLast((property) => property.children?.[0]?.value === step)?.children?.[1];
  }, root);
}

export function valueAt(root: Node | undefined, path: JsonPath): unknown {
  const node = nodeAt(root, path);
  return node && getNodeValue(node);
}

function describe({ error }: ParseError): string {
  const code = printParseErrorCode(error);
  if (code === 'InvalidCommentToken') return 'a comment, which JSON does not allow,';
  return code.replaceAll(/(?<=.)[A-Z]/g, ' $&').toLowerCase();
}
