export interface TreeEntry {
  readonly mode: string;
  readonly path: string;
  readonly oid: string;
}

const OID_BYTES = 20;

/** The entries of a tree object's content. */
export function parseTree(content: Buffer): TreeEntry[] {
  const entries: TreeEntry[] = [];
  for (let start = 0; start < content.length;) {
    const space = content.indexOf(0x20, start);
    const end = content.indexOf(0, space);
    if (space < 0 || end < 0) break;
    entries.push({
      mode: content.toString('latin1', start, space),
      path: content.toString('utf8', space + 1, end),
      oid: content.toString('hex', end + 1, end + 1 + OID_BYTES),
    });
    start = end + 1 + OID_BYTES;
  }
  return entries;
}

/** What a commit object's content points to. */
export function parseCommit(content: Buffer): { tree: string; parents: string[] } {
  const [header = ''] = content.toString().split('\n\n', 1);
  const [tree = '', ...parents] = header.match(/(?<=^(?:tree|parent) )[0-9a-f]{40}$/gm) ?? [];
  return { tree, parents };
}
