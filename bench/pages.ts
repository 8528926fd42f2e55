// The views of `libra browse` in Chromium, and the MCP tools, with a store of a given size.
import { browse, launchChromium } from '../spec/support/browse.ts';
import { connect } from '../spec/support/mcp.ts';
import { writeHistory } from './commands.ts';
import { benchProject, heading, libra, median, printRow, time } from './measure.ts';
import { FILES, writeSession } from './workload.ts';

const ROUNDS = 5;

/** `run` gives its times in milliseconds. Prints the first of the first run, and the median of each. */
async function timedRow(name, run) {
  const [first] = await run();
  const runs = [];
  for (let round = 0; round < ROUNDS; round++) runs.push(await run());
  const medians = runs[0].map((_, index) => median(runs.map((times) => times[index])));
  printRow([name, ...[first, ...medians].map((value) => value.toFixed(0))]);
}

/** The time until a view is drawn, and until the parts that come later are there too. */
async function timeView(page, url) {
  const drawn = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  await page.goto('about:blank');
  const started = performance.now();
  const response = await page.goto(url);
  if (!response.ok()) throw new Error(`${url} failed: ${await page.locator('main').innerText()}`);
  await drawn();
  const usable = performance.now() - started;
  await page.locator('#view:not([data-version=""])').waitFor();
  return [usable, performance.now() - started];
}

async function timeViews(project, views) {
  await using server = await browse(project);
  await using browser = await launchChromium();
  const page = await browser.newPage();
  for (const [name, address] of views) await timedRow(name, () => timeView(page, server.url + address));
}

async function timeTools(project, calls) {
  await using server = await connect(project);
  for (const [name, args] of calls) {
    await timedRow(`\`${name}\`${args.turn ? ', one turn' : ''}`, async () => {
      const started = performance.now();
      const { isError, text } = await server.call(name, args);
      if (isError) throw new Error(text);
      return [performance.now() - started];
    });
  }
}

/** `id` is a usual session, and `range` a branch or a merge. `more` are further views, each with its name. */
export async function timePages(project, title, { id, file, words, range }, more = []) {
  heading(`Pages, ${title}`, ['View', 'First visit, ms', 'Usable, ms', 'Whole, ms']);
  await timeViews(project, [
    ['Sessions', ''],
    ['Search', `?q=${words}`],
    ['Search, an unfinished word', `?q=${words.slice(0, 4)}`],
    ['Search, no match', '?q=xylophonic'],
    ['A session', `session?id=${id}`],
    ["A turn's diff", `diff?id=${id}&turn=1`],
    ['Files', 'files'],
    ['A file', `file?path=${file}`],
    ['Branches', 'branches'],
    ['A commit', `commit?id=${range}`],
    ['A review', `review?range=${range}`],
    ['The report', 'report'],
    ...more,
  ]);
  heading(`MCP tools, ${title}`, ['Tool', 'First call, ms', 'Median, ms']);
  await timeTools(project, [
    ['search', { query: words }],
    ['sessions', {}],
    ['show', { session: id }],
    ['show', { session: id, turn: 1 }],
    ['why', { target: `${file}:1-20` }],
    ['review', { range }],
  ]);
}

export async function pagesAt(size) {
  using project = await benchProject();
  const { folder, usual } = writeHistory(project, size);
  const longest = writeSession(folder, project.dir, size, { prompts: 2000, calls: 4000 });
  project.git('switch', '--quiet', '--create', 'topic');
  for (const { file_path, new_string } of usual.edits) project.write(file_path, new_string + project.read(file_path));
  project.commit("Add one session's work");
  time(project, libra('agent import'));
  const subjects = { id: usual.id, file: FILES[0], words: 'handler', range: 'topic' };
  await timePages(project, `${size.toLocaleString('en')} sessions`, subjects, [
    ['A session of 2,000 turns', `session?id=${longest.id}&turn=1500#turn-1500`],
  ]);
}
