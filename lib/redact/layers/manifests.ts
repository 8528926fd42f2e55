import { endOf, GUTTER, lazy, matchAt } from '../matching.ts';
import { isStandIn } from '../rules/values.ts';
import type { Span } from '../spans.ts';

const RULE = 'kubernetes-secret';
const dataLine = lazy(() => new RegExp(String.raw`^${GUTTER}( {0,20})(?:data|stringData):\r?$`, 'gm'));
const entryLine = lazy(
  () => new RegExp(String.raw`\r?\n${GUTTER}( {1,40})([\w.-]{1,200}): *["']?([^\s"']*)[^\r\n]*`, 'dy'),
);

/** Finds the values of a Kubernetes `Secret`, in YAML or JSON, whatever their keys. */
export function findInManifests(text: string, found: Span[]): void {
  let start = 0;
  for (const document of text.split(/(?<=---\r?\n)/)) {
    const take = (entry: RegExpExecArray, offset: number): void => {
      const [from, to] = entry.indices?.at(-1) ?? [0, 0];
      const value = entry.at(-1) ?? '';
      const isPublic = /\.(?:crt|pub)$|^namespace$/.test(entry.at(-2) ?? '');
      if (value.length >= 4 && !isPublic && !isStandIn(value.slice(0, 200)))
        found.push({ start: offset + from, end: offset + to, rule: RULE });
    };
    if (/kind: Secret\s/.test(document)) for (const entry of yamlEntries(document)) take(entry, start);
    if (/"kind": ?"Secret"/.test(document)) {
      for (const data of document.matchAll(/"(?:data|stringData)": ?\{[^{}]*/g)) {
        for (const entry of data[0].matchAll(/"([\w.-]{1,200})": ?"([^"]*)"/dg)) take(entry, start + data.index);
      }
    }
    start += document.length;
  }
}

function* yamlEntries(document: string): Generator<RegExpExecArray> {
  for (const data of document.matchAll(dataLine())) {
    let entry = matchAt(entryLine(), document, endOf(data) - (data[0].endsWith('\r') ? 1 : 0));
    while (entry && (entry[1]?.length ?? 0) > (data[1]?.length ?? 0)) {
      yield entry;
      entry = matchAt(entryLine(), document, endOf(entry));
    }
  }
}
