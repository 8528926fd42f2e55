import type { RedactedEvent, Withheld } from '../../model/event.ts';
import { markerFor } from '../../model/marker.ts';
import { findGuardedLines } from '../../redact/guards/bodies.ts';
import type { GuardFor } from '../../redact/guards/paths.ts';
import { replaceSpans, type Span } from '../../redact/spans.ts';
import { ABOUT_THE_CALL } from '../../redact/structure.ts';
import { mapStrings } from '../../support/strings.ts';
import { normalise } from '../../text/paths.ts';
import type { Boundary } from './boundary.ts';
import { filesOf, type CallFiles } from './call-files.ts';
import type { SitedRecord } from './site.ts';

/** Keys of a tool's input that say what was looked for or done, and are no part of a file. */
const ABOUT_THE_SEARCH = /^(?:pattern|query|description|command|type|ur[il])$/i;
/** How an agent reports a command's failure at the start of its output. */
const EXIT_LINE = /^(?:Error: )?Exit code \d+\n/;
/** A line of a credential file that has lost its value. */
const BARE_NAME = /^[\s\d→|:]*(?:export )?[\w.-]+ ?= ?["']?\[REDACTED:[\w-]+\]["']?\r?$/;

/** A plan that an agent writes in the project, which often has git ignore it. */
const PLAN = /\/(?:plans?\/[^/]+|(?:[^/]*[._-])?plan)\.md$/i;

type Use = CallFiles['uses'][number];

interface Verdict {
  readonly files: CallFiles;
  /** The uses of files whose content is not stored. */
  readonly reasons: ReadonlyMap<Use, Withheld>;
  /** Why its output goes whatever it names: it works in another project, or prints such files among others. */
  readonly mark: Withheld | undefined;
}

/**
 * Takes the content of files outside the repository, and of those that git ignores, out of tool calls. A call's output
 * may come apart from its input, so `withheld` marks the call, and `earlier` gives the mark of one that is stored.
 */
export async function withholdFiles(
  sited: readonly SitedRecord[],
  boundary: Boundary,
  earlier: (id: string) => Withheld | undefined,
): Promise<SitedRecord[]> {
  const verdicts = new Map<SitedRecord, Verdict>();
  const reasonFor = async (
    { path, access }: Use,
    { site }: SitedRecord,
    cwd: string,
  ): Promise<Withheld | undefined> => {
    const reason = await boundary.reasonFor(path, site, cwd);
    return reason === 'ignored-file' && access === 'written' && PLAN.test(path) ? undefined : reason;
  };
  const judge = async (one: SitedRecord, files: CallFiles): Promise<void> => {
    const found = await Promise.all(files.uses.map((use) => reasonFor(use, one, files.cwd)));
    const pairs = files.uses.flatMap((use, index) => (found[index] ? [[use, found[index]] as const] : []));
    const elsewhere = await Promise.all(files.folders.map((path) => boundary.isAnothers(path, one.site, files.cwd)));
    const among = await Promise.all(files.unnamed.map((some) => boundary.reasonAmong(some, one.site, files.cwd)));
    const mark = elsewhere.includes(true) ? 'outside-repository' : among.find(Boolean);
    verdicts.set(one, { files, reasons: new Map(pairs), mark });
  };
  const judging: Promise<void>[] = [];
  for (const one of sited) {
    const files = filesOf(one);
    if (files && (files.uses.length + files.folders.length > 0 || files.searchesFolders))
      judging.push(judge(one, files));
  }
  await Promise.all(judging);

  const [marks, searches] = [new Map<string, Withheld>(), new Map<string, string>()];
  for (const [{ record }, verdict] of verdicts) {
    const mark = markOf(verdict);
    if (mark) marks.set(record.id, mark);
    if (verdict.files.searchesFolders) searches.set(record.id, verdict.files.cwd);
  }
  const result: SitedRecord[] = [];
  for (const one of sited) {
    const { id, tool } = one.record;
    const [verdict, searched] = [verdicts.get(one), searches.get(id)];
    const mark = tool && (marks.get(id) ?? earlier(id));
    let record = verdict?.reasons.size ? withoutInput(one.record, verdict) : one.record;
    if (mark) record = withoutOutput(record, mark);
    else if (searched) record = await withoutFoundLines({ ...one, record, cwd: searched }, boundary);
    result.push(record === one.record ? one : { ...one, record });
  }
  return result;
}

/** A command that only writes a file prints none of it, but `tee` does, and so may a tool that edits. */
function markOf({ files: { view }, reasons, mark }: Verdict): Withheld | undefined {
  if (mark === 'outside-repository') return mark;
  const printed = [...reasons].filter(([{ access, bodies }]) => {
    const isEchoed = view.action === 'shell' ? bodies.length > 0 && /\btee\b/i.test(view.subject) : true;
    return access === 'shown' || isEchoed;
  });
  return printed.find(([, reason]) => reason === 'outside-repository')?.[1] ?? printed[0]?.[1] ?? mark;
}

function withoutInput(record: RedactedEvent, { files, reasons }: Verdict): RedactedEvent {
  const { view } = files;
  const [reason = 'outside-repository'] = reasons.values();
  const input = mapStrings(record.tool?.input, (text, key) => {
    if (key === undefined || text === '') return text;
    if (text.includes('*** Begin Patch')) return withoutSections(text, files, [...reasons.keys()], reason);
    if (view.action === 'shell') return text === view.subject ? withoutSpelledOut(text, reasons) : text;
    const isAbout =
      !text.includes('\n') && (ABOUT_THE_CALL.test(key) || ABOUT_THE_SEARCH.test(key) || text === view.subject);
    return isAbout || view.action === 'read' ? text : replacementOf(text, reason, record);
  });
  return { ...record, tool: { id: '', ...record.tool, input } };
}

/** In a patch, each file is judged by itself. */
function withoutSections(patch: string, { cwd, uses: all }: CallFiles, uses: readonly Use[], reason: Withheld): string {
  const isWithheld = (path: string): boolean => {
    const named = all.find((use) => use.path === normalise(path, cwd));
    if (named) return uses.includes(named);
    const ending = normalise(path.replace(/^~/, ''), '/');
    return uses.some((use) => use.path.endsWith(ending));
  };
  return withoutLines(patch, (path) => (isWithheld(path) ? 'never-record' : undefined), reason);
}

/** A command loses the text that it writes. If that cannot be found in it, only the files' names are left. */
function withoutSpelledOut(script: string, reasons: Verdict['reasons']): string {
  const bodies = new Map([...reasons].flatMap(([use, reason]) => use.bodies.map((body) => [body, reason] as const)));
  let rest = script;
  for (const [body, reason] of bodies) {
    if (!/\S/.test(body)) continue;
    if (!script.includes(body))
      return `${markerFor(reason)} > ${[...reasons.keys()].map(({ path }) => path).join(' ')}`;
    rest = rest.split(body).reduce((done, next) => done + (isWithinWord(done, next) ? body : markerFor(reason)) + next);
  }
  return rest;
}

function isWithinWord(before: string, after: string): boolean {
  return /[\w/.-]/.test(before.slice(-1) + after.slice(0, 1));
}

function withoutOutput(record: RedactedEvent, withheld: Withheld): RedactedEvent {
  const { tool } = record;
  if (!tool?.output) return { ...record, withheld };
  const status = EXIT_LINE.exec(tool.output)?.[0] ?? '';
  return { ...record, withheld, tool: { ...tool, output: status + replacementOf(tool.output, withheld, record) } };
}

/** A project's own .env is nearly always ignored. Its names stay, since they show how the project is set up. */
function replacementOf(body: string, reason: Withheld, { guard }: RedactedEvent): string {
  const lines = reason === 'ignored-file' && guard === 'credential-file' ? body.split('\n') : [];
  const names = lines.filter((line) => BARE_NAME.test(line));
  const isWhole = lines.length > 0 && lines.every((line) => BARE_NAME.test(line) || line.trim() === '');
  return isWhole ? body : [...names, markerFor(reason)].join('\n');
}

/** A search through folders loses the lines that it found in ignored files. */
async function withoutFoundLines({ record, site, cwd }: SitedRecord, boundary: Boundary): Promise<RedactedEvent> {
  const { tool } = record;
  if (!tool?.output) return record;
  const names = new Set<string>();
  findGuardedLines(tool.output, undefined, (name) => void names.add(name), []);
  const isIgnored = async (name: string): Promise<string[]> =>
    (await boundary.reasonFor(normalise(name, cwd), site, cwd)) === 'ignored-file' ? [name] : [];
  const ignored = new Set((await Promise.all(Array.from(names, isIgnored))).flat());
  if (ignored.size === 0) return record;
  const output = withoutLines(tool.output, (name) => (ignored.has(name) ? 'never-record' : undefined), 'ignored-file');
  return { ...record, tool: { ...tool, output } };
}

/** Drops the lines of a patch or of a search's output that belong to a file which `guardFor` picks. */
function withoutLines(text: string, guardFor: GuardFor, rule: Withheld): string {
  const spans: Span[] = [];
  findGuardedLines(text, undefined, guardFor, spans);
  return replaceSpans(
    text,
    text,
    spans.map((span) => ({ ...span, rule })),
  );
}
