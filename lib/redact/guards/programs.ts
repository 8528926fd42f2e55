import type { ShellCommand } from '../../text/shell-parser.ts';
import { lazy, wordSet } from '../matching.ts';

/** What a program does with the files that its arguments name. */
export interface Operands {
  /** Files whose content it prints. */
  readonly read: string[];
  /** Files that it takes variables from. */
  readonly loaded: string[];
  readonly written: string[];
  /** The arguments that hold what it writes. */
  readonly texts: string[];
}

/** Programs that print what is in the files that they are given. */
const readers = lazy(() =>
  wordSet(
    `cat bat batcat less more head tail nl tac rev sed gsed awk gawk grep egrep fgrep rg ag ack cut sort uniq paste
    join comm column fold fmt pr expand iconv strings xxd od hexdump base64 jq yq diff sdiff sops perl dd zcat gzcat
    bzcat xzcat zstdcat zless zgrep pdftotext pandoc xmllint plutil sqlite3 duckdb csvlook csvcut csvgrep csvjson
    in2csv mlr xsv qsv textutil docx2txt antiword catdoc lz4cat type findstr
    get-content gc select-string sls import-csv ipcsv format-hex fhx import-clixml`,
  ),
);

/** Programs that print their files only when they are given one of these arguments. */
const PRINTS_WHEN: readonly (readonly [program: RegExp, argument: RegExp])[] = [
  [/^(?:gzip|gunzip|bzip2|bunzip2|(?:un)?(?:xz|zstd|lz4))$/, /^(?:-[a-z]*c[a-z]*|--stdout)$/],
  [/^unzip$/, /^-[a-z]*[pc][a-z]*$/],
  [/^(?:bsd|g)?tar$/, /^(?:-?[a-z]*O[a-z]*|--to-stdout)$/],
  [/^cp$/, /^\/dev\/(?:stdout|stderr|tty)$/],
  [/^openssl$/, /^-in$/],
  [/^python[\d.]*$/, /^json\.tool$/],
];

const SEARCHES = /^(?:[efz]?grep|rg|ag|ack|findstr|select-string|sls)$/;
/** Besides searches, the readers whose first argument is a program, which may look like a file's name. */
const SCRIPTED = /^(?:g?sed|g?awk|[jy]q|perl)$/;
const WRITERS = /^(?:tee|sponge|set-content|add-content|ac|out-file|tee-object|new-item)$/;
const INTERPRETERS = /^(?:python[\d.]*|py|node|ruby|php|deno|bun)$/;
const SHELLS = /^(?:[\w/:]{0,100}\/)?(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd|su|wsl)(?:\.exe)?$/i;
/** Programs that run a command which stands somewhere among their arguments. */
const RUNNERS = /^(?:find|fd|ssh|docker|podman|kubectl|oc|watch|doas|stdbuf|busybox|ionice|setsid|direnv|mise|wsl)$/;

/** Flags whose value is neither a file nor the pattern. */
const VALUE_FLAGS = {
  search: /^(?:-[ABCmgtTd]|--(?:exclude|include|exclude-dir|glob|type|max-count|context)|-Context|-Encoding)$/,
  scripted: /^(?:-[Fv]|--indent)$/,
  other: /^(?:-(?:Encoding|TotalCount|Tail|Head|First|Last|Delimiter|ItemType)|--(?:lines|bytes|delimiter))$/i,
};
const GIVES_TEXT = /^(?:-e|--regexp|--expression|-Pattern|-Value)$/i;
/** A file that a one-line program opens by name. */
const OPENED =
  /(?:\b(?:open|Path|read_(?:csv|json|excel)|(?:read|write|append)File(?:Sync)?|File\.(?:read|write)\w*|file_(?:get|put)_contents|expanduser|require(?=\(.[^"'\n]{1,500}\.json["']))|::(?:Read|Write)All\w+)\( ?r?["']([^"'\n]{1,500})["']/g;
const WRITES = /write|append|_put_|, ?["'][wa]/i;

/** The program's name without its folder, in lower case. */
export function programOf([path = '']: readonly string[]): string {
  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  return name.endsWith('.exe') ? name.slice(0, -4) : name;
}

/** Whether a program prints what it is given. */
export function isPrinting(words: readonly string[]): boolean {
  const program = programOf(words);
  return readers().has(program) || /^(?:echo|printf|write-output|write-host)$/.test(program);
}

/** Whether a program prints at most a count or a list of names, whatever it reads. */
export function isQuiet(words: readonly string[]): boolean {
  const program = programOf(words);
  if (/^(?:[ef]?grep|rg)$/.test(program)) return words.some((word) => /^-[rRinEFwv]*[qcl][rRinEFwv]*$/.test(word));
  return /^(?:wc|(?:md5|sha\d*)sum|pbcopy|measure-object)$/.test(program);
}

export function isSearch(words: readonly string[]): boolean {
  return SEARCHES.test(programOf(words));
}

/** Whether a program searches whole folders, without leaving out what git ignores. */
export function searchesFolders({ words, wrappers }: ShellCommand): boolean {
  const run = runBy(words);
  if (!isSearch(run)) return false;
  const isTold = run.some((word) => /^(?:-[a-zA-Z]*[rRu][a-zA-Z]*|--recursive|--no-ignore.*)$/.test(word));
  return isTold || run !== words || wrappers.includes('xargs') || run.some((word) => word.includes('*'));
}

/** The reader behind another program, as in `docker exec web cat .env`; or else `words` themselves. */
export function runBy(words: readonly string[]): readonly string[] {
  const at = RUNNERS.test(programOf(words))
    ? words.findIndex((word, i) => readers().has(word) && !/^-i?name$/.test(words[i - 1] ?? ''))
    : -1;
  return at < 0 ? words : words.slice(at);
}

/** The script that a command hands to a shell, as in `bash -c '…'` and `ssh host '…'`. */
export function innerScript({ words, heredoc }: ShellCommand): string | undefined {
  const program = programOf(words);
  if (program === 'eval') return words.slice(1).join(' ');
  const shell = words.findIndex((word) => SHELLS.test(word));
  const flag = shell < 0 ? -1 : words.findIndex((word, i) => i > shell && /^(?:-[a-z]*c|-command|\/c)$/i.test(word));
  if (flag >= 0)
    return /^(?:p|cmd)/.test(programOf(words.slice(shell))) ? words.slice(flag + 1).join(' ') : words[flag + 1];
  if (shell === 0) return heredoc;
  return program === 'ssh' || program === 'watch' ? (heredoc ?? words.at(-1)) : undefined;
}

export function operandsOf(words: readonly string[], heredoc: string | undefined): Operands {
  const operands: Operands = { read: [], loaded: [], written: [], texts: [] };
  const program = programOf(words);
  if (program === 'source' || program === '.') return { ...operands, loaded: words.slice(1, 2) };
  if (program === 'history') return { ...operands, read: ['~/.history'] };
  if (program === 'curl') return { ...operands, read: words.flatMap((word) => /^file:\/\/(.+)/.exec(word)?.[1] ?? []) };
  if (program === 'dd') return { ...operands, read: valuesOf('if=', words), written: valuesOf('of=', words) };
  if (PRINTS_WHEN.some(([name, argument]) => name.test(program) && words.some((word) => argument.test(word))))
    return { ...operands, read: argumentsOf(program, words.slice(1)).files };
  if (INTERPRETERS.test(program)) {
    const code = heredoc ?? words[words.findIndex((word) => /^-[cepr]$/.test(word)) + 1 || words.length] ?? '';
    const opened = Array.from(code.matchAll(OPENED), ([, path = '']) => path);
    return { ...operands, read: opened, ...(WRITES.test(code) && { written: [...opened], texts: [code.trimEnd()] }) };
  }
  const isWriter = WRITERS.test(program);
  if (!isWriter && !readers().has(program)) return operands;

  const { files, texts } = argumentsOf(program, words.slice(1));
  // PowerShell's writers take the file and then the text.
  if (isWriter && program !== 'tee')
    return { ...operands, written: files.slice(0, 1), texts: [...texts, ...files.slice(1)] };
  const editsInPlace = SCRIPTED.test(program) && words.some((word) => /^(?:-[a-zA-Z0]*i|--in-place)/.test(word));
  if (isWriter || editsInPlace) return { ...operands, written: files, texts };
  const descends = /^[ef]?grep$/.test(program) && words.some((word) => /^(?:-[a-zA-Z]*[rR]|--recursive)/.test(word));
  const searchesHere = files.length === 0 && (descends || /^(?:rg|ag|ack)$/.test(program));
  return { ...operands, read: searchesHere ? ['.'] : files };
}

function valuesOf(prefix: string, words: readonly string[]): string[] {
  return words.filter((word) => word.startsWith(prefix)).map((word) => word.slice(prefix.length));
}

/** Tells the files among a program's arguments from its flags, and from its pattern, script or value. */
function argumentsOf(program: string, args: readonly string[]): { files: string[]; texts: string[] } {
  const kind = SEARCHES.test(program) ? 'search' : SCRIPTED.test(program) ? 'scripted' : 'other';
  const [named, positional, texts]: [string[], string[], string[]] = [[], [], []];
  for (let i = 0; i < args.length; i++) {
    const word = args[i] ?? '';
    if (GIVES_TEXT.test(word) && (kind !== 'other' || word.length > 2)) texts.push(args[++i] ?? '');
    else if (/^-(?:Literal|File)?Path$/i.test(word)) named.push(args[++i] ?? '');
    else if (/^--arg(?:json)?$/.test(word)) i += 2;
    else if (VALUE_FLAGS[kind].test(word) || (/^-[dt]$/.test(word) && /^(?:cut|sort|paste)$/.test(program))) i++;
    else if (!/^(?:-|\d*$|\{\}$|[;+]$|<\()/.test(word)) positional.push(word);
    else if (kind === 'search' && texts.length + positional.length === 0 && /^\d+$/.test(word)) texts.push(word);
  }
  if (kind !== 'other' && texts.length === 0) texts.push(...positional.splice(0, 1));
  // PowerShell joins several files with commas.
  const files = [...named, ...positional];
  return {
    files:
      /-|^gc$|^type$/.test(program) && !WRITERS.test(program)
        ? files.flatMap((file) => file.split(',')).filter(Boolean)
        : files,
    texts,
  };
}
