// The agreement check: docs/hook-targets.md against what the renderer emits, and against the target data.
// It reads the emitted files with its own code, because sharing the renderer's would make it agree with anything.
import MarkdownIt from 'markdown-it';

const PROBE_SECONDS = 1.5;
const TIMEOUTS = { 'seconds, with fractions': 1.5, 'seconds, whole': 2, 'milliseconds, whole': 1500 };

/** Each section's table, as rows of cells, by heading. */
function tablesOf(markdown) {
  const tables = new Map();
  let heading;
  new MarkdownIt().parse(markdown, {}).forEach((token, index, tokens) => {
    const content = tokens[index + 1]?.content;
    if (token.type === 'heading_open') heading = content;
    if (token.type === 'table_open') tables.set(heading, []);
    if (token.type === 'tr_open') tables.get(heading).push([]);
    if (token.type === 'th_open' || token.type === 'td_open') tables.get(heading).at(-1).push(content);
  });
  return tables;
}

/** A cell's leading code, or null where it says that there is none. Anything else agrees with nothing. */
function valueOf(cell = '') {
  return /^(none|no counterpart)\b/.test(cell) ? null : (/^`([^`]+)`/.exec(cell)?.[1] ?? `unreadable cell "${cell}"`);
}

function documentedTargets(markdown) {
  const tables = tablesOf(markdown);
  const [header, ...rows] = tables.get('Correspondence');
  return header.slice(2).map((label, column) => {
    const facts = Object.fromEntries(tables.get(label) ?? []);
    const ofKind = (kind) =>
      Object.fromEntries(
        rows.filter((row) => row[0] === kind).map((row) => [valueOf(row[1]), valueOf(row[column + 2])]),
      );
    const unit = valueOf(facts['Time unit']);
    return {
      name: valueOf(facts.Target),
      label,
      versionProbed: valueOf(facts['Version probed']),
      hasProbeMethod: Boolean(facts['Probe method']),
      manifestFile: valueOf(facts.Manifest),
      hookFile: valueOf(facts['Hook file']),
      form: valueOf(facts.Form),
      events: ofKind('event'),
      matchers: ofKind('matcher'),
      matcherForm: valueOf(facts.Matcher),
      matchAll: valueOf(facts['Match-all']),
      time: unit && `${unit}, ${/whole|with fractions/.exec(facts['Time unit'])?.[0]}`,
      rootToken: valueOf(facts['Root form']),
    };
  });
}

function factsInData({ matchAll = null, time, ...rest }) {
  const unit = time ? `${time.unit}, ${time.fractions ? 'with fractions' : 'whole'}` : null;
  return { ...rest, hasProbeMethod: true, matchAll, time: unit };
}

/** One hook for each event and each matcher class that the page lists. A hook's command starts with its id. */
function probeFor({ events, matchers }) {
  const hooks = [
    ...Object.keys(events).map((event) => ({ id: event, event })),
    ...Object.keys(matchers).map((matcher) => ({ id: matcher, event: 'PreToolUse', matcher })),
  ];
  const complete = (hook) => ({
    ...hook,
    command: `${hook.id} \${extensionRoot} \${extensionRoot}`,
    timeLimit: PROBE_SECONDS,
  });
  return { name: 'probe', version: '1.0.0', hooks: hooks.map(complete) };
}

/** Every handler of a hook file by its hook's id, with the form that it was found in. */
function handlersIn(text = '{}') {
  const sections = Object.entries(JSON.parse(text)).filter(([, events]) => typeof events === 'object');
  const items = sections.flatMap(([section, events]) =>
    Object.entries(events).flatMap(([event, list]) => list.map((item) => ({ section, event, item }))),
  );
  const handlers = items.flatMap(({ section, event, item }) =>
    (item.hooks ?? [item]).map(({ type, command, timeout }) => {
      const form = section === 'hooks' ? (item.hooks ? 'envelope' : 'flat') : item.hooks && 'named-map';
      return { form, event, matcher: item.matcher ?? null, type, command, timeout };
    }),
  );
  return new Map(handlers.map((handler) => [handler.command.split(' ')[0], handler]));
}

function expectedHandler({ id, event, matcher }, page) {
  if (page.events[event] === null) return undefined;
  const root = page.rootToken ?? '.';
  return {
    form: page.form,
    event: page.events[event],
    matcher: event === 'PreToolUse' ? (matcher ? page.matchers[matcher] : page.matchAll) : null,
    type: 'command',
    command: `${id} ${root} ${root}`,
    timeout: TIMEOUTS[page.time],
  };
}

/** Each comparison is the other side's name, the fact, the page's value and that side's. */
function* comparisons(page, target, translate) {
  const data = factsInData(target);
  for (const fact of Object.keys(page)) yield ['data', fact, page[fact], data[fact]];

  const probe = probeFor(page);
  const { files, gaps } = translate(probe, target);
  const handlers = handlersIn(files.get(page.hookFile));
  yield ['renderer', 'files', [page.manifestFile, page.hookFile], [...files.keys()]];
  for (const hook of probe.hooks)
    yield ['renderer', `hook ${hook.id}`, expectedHandler(hook, page), handlers.get(hook.id)];
  const lacking = probe.hooks.filter(({ event }) => page.events[event] === null || page.time === null);
  yield ['renderer', 'gaps', lacking.map(({ id }) => id), gaps.map(({ hook }) => hook)];
}

/** One line for each fact on which the page differs from the data or from the renderer's output. */
export function disagreements({ markdown, targets, translate }) {
  const pages = documentedTargets(markdown);
  const [documented, known] = [pages, targets].map((list) => list.map(({ name }) => name).join(', '));
  if (documented !== known) return [`targets: the page has ${documented}, the data has ${known}`];
  return pages.flatMap((page, index) =>
    [...comparisons(page, targets[index], translate)]
      .map(([side, fact, ...values]) => [side, fact, ...values.map((value) => JSON.stringify(value))])
      .filter(([, , expected, actual]) => expected !== actual)
      .map(
        ([side, fact, expected, actual]) => `${page.name} ${fact}: the page has ${expected}, the ${side} has ${actual}`,
      ),
  );
}
