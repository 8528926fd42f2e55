import { endOf, GUTTER, lazy, matchAt } from '../matching.ts';
import { looksRandom } from '../randomness.ts';
import type { Span } from '../spans.ts';

const RULE = 'private-key';
const ARMOUR =
  /(BEGIN|END) (?:[A-Z\d]{1,12} ){0,3}(?:PRIVATE KEY|SECRET KEY|OpenVPN Static key V1|OpenVPN tls-crypt[\w -]{0,20})(?: BLOCK)?|Private-Lines: \d+/g;

/** How the base64 of a private key starts: PKCS #1, PKCS #8, SEC 1, Ed25519 and OpenSSH. */
const KEY_START =
  /(?<![A-Za-z\d+/])(?:MII[\w+/]{3}IBAAK|MII[\w+/]{3}IBADANBgkqhkiG9w0|MIG[HE]AgEAMB|MH[cQ]CAQEEI|MIGkAgEBBD|MC4CAQAwBQYDK2V|b3BlbnNzaC1rZXktdjE)/;

/** One line of a key, after whatever stands between two lines: a break, escapes, quotes, a gutter, a log's prefix. */
const NEXT_LINE = /((?:\\+[nr]|[^\n]){0,100}?(?:\n[^\n]{0,200}?)??)(?<![A-Za-z\d+/\\])([A-Za-z\d+/]{32,}={0,2})/y;
const BREAK = String.raw`(?:[ \t"',+]{0,6}(?:\\+r)?(?:\\+n["', +]{0,6}(?:\r?\n)?|\r?\n)${GUTTER}[ \t"'#]{0,40}| )`;
const shortLine = lazy(
  () => new RegExp(String.raw`${BREAK}(=?[A-Za-z\d+/]{1,31}={0,2})(?=[\r\n\\"'.\u2026]| ?-----|$)`, 'y'),
);
const HEADERS =
  /-*(?:[^\n]{0,60}\n)??(?:[^\n]{0,80}?(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}(?:\n|\\+n)){1,4}[^\n]{0,40}?(?=\n|\\+n)/y;

/** Finds private keys by their armour, whether both ends are there or only one. The armour itself stays. */
export function findPrivateKeys(text: string, found: Span[]): void {
  let done = 0;
  for (let armour = matchAt(ARMOUR, text, 0); armour; armour = matchAt(ARMOUR, text, done)) {
    const from = endOf(armour);
    if (armour[1] === 'END') takeLinesBefore(text, done, armour.index, found);
    done = armour[1] === 'END' ? from : takeLines(text, from + (matchAt(HEADERS, text, from)?.[0].length ?? 0), found);
  }
}

/** Finds a key that has lost its armour, if `run` is its first line. */
export function findKeyBody(text: string, start: number, run: string, found: Span[]): void {
  const opening = /MI[IG]|MH[cQ]|MC4|b3Bl/.test(run) && KEY_START.exec(run.slice(0, 100));
  if (opening) takeLines(text, start + opening.index, found);
}

/** Takes the lines of base64 from `from` on, and gives the place where they end. */
function takeLines(text: string, from: number, found: Span[]): number {
  let start = -1;
  let end = from;
  const take = (match: RegExpExecArray, line: string): void => {
    const lineStart = endOf(match) - line.length;
    // Lines with only a break between them get one marker.
    if (start >= 0 && /^(?:\s|\\+[nr])*$/.test(text.slice(end, lineStart))) found.pop();
    else start = lineStart;
    end = endOf(match);
    found.push({ start, end, rule: RULE });
  };
  for (let match = matchAt(NEXT_LINE, text, end); match?.[2]; match = matchAt(NEXT_LINE, text, end)) {
    if (/END |BEGIN |Private-MAC/.test(match[1] ?? '') || !isKeyLine(match[2], start >= 0)) break;
    take(match, match[2]);
  }
  // The last line is short, and OpenPGP adds a checksum.
  for (let count = 0; count < 2; count++) {
    const match = matchAt(shortLine(), text, end + (start < 0 ? (matchAt(/-*/y, text, end)?.[0].length ?? 0) : 0));
    if (!match?.[1]) break;
    const closed = start >= 0 && /^[^\n]{0,10}\n?[^\n]{0,60}-----END/.test(text.slice(endOf(match), endOf(match) + 80));
    if (!closed && !looksRandom(match[1])) break;
    take(match, match[1]);
  }
  return end;
}

function isKeyLine(line: string, inKey: boolean): boolean {
  return looksRandom(line) || (line.includes('AAAA') && (inKey || line.startsWith('b3Bl')));
}

/** Takes the lines of base64 above an END line, for a key whose beginning is cut off. */
function takeLinesBefore(text: string, limit: number, armour: number, found: Span[]): void {
  const from = Math.max(limit, armour - 16_384);
  const lines = Array.from(
    text
      .slice(from, armour)
      .matchAll(/(?<![A-Za-z\d+/\\])(?:[A-Za-z\d+/]{32,}={0,2}|[A-Za-z\d+/]{8,31}(?:={1,2}|(?=\r?\n.{0,60}-----$)))/g),
  );
  if (!lines.some(([line]) => line.length >= 32)) return;
  let first = armour - from;
  for (const line of lines.reverse()) {
    if (first - endOf(line) > 120 || (line[0].length >= 32 && !isKeyLine(line[0], true))) break;
    first = line.index;
    found.push({ start: from + first, end: from + endOf(line), rule: RULE });
  }
  if (from + first < armour) takeLines(text, from + first, found);
}
