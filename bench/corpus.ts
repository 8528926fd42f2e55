// Real transcripts, beside ccusage and git grep.
import { chmodSync, cpSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listTree } from '../lib/support/files.ts';
import { npm } from '../spec/support/install.ts';
import { firstPush, gitGrep } from './commands.ts';
import { benchProject, emptyNode, heading, lastOutput, median, printRow, row, time } from './measure.ts';
import { timePages } from './pages.ts';

const CCUSAGE = 'ccusage@20.0.24';

/** ccusage's native program, without the Node script that starts it. It reads a copy of `folder`. */
async function ccusageOn(project, folder) {
  const prefix = join(project.root, 'ccusage');
  mkdirSync(prefix);
  await npm(['install', '--prefix', prefix, '--no-audit', '--no-fund', CCUSAGE], prefix);
  const files = readdirSync(join(prefix, 'node_modules/@ccusage'), { recursive: true, encoding: 'utf8' });
  const program = join(
    prefix,
    'node_modules/@ccusage',
    files.find((file) => file.endsWith('bin/ccusage')),
  );
  chmodSync(program, 0o755);
  cpSync(folder, join(prefix, 'projects/corpus'), { recursive: true });
  return {
    name: 'ccusage',
    line: [program, 'claude', 'daily', '--json', '--offline'],
    env: { CLAUDE_CONFIG_DIR: prefix },
  };
}

/** Import and the first run of four readers, each time in a new store, in turn with ccusage. */
function timeFirstUse(project, commands, ccusage) {
  const rounds = Array.from({ length: 5 }, () => {
    const refs = project.git('for-each-ref', '--format=delete %(refname)', 'refs/libra');
    time(project, { line: ['git', 'update-ref', '--stdin'], input: refs && `${refs}\n` });
    rmSync(project.path('.git/libra'), { recursive: true, force: true });
    project.git('gc', '--quiet', '--prune=now');
    return {
      peer: median([0, 1, 2].map(() => time(project, ccusage))),
      ours: commands.map((job) => time(project, job)),
    };
  });
  heading('First use', ['Command', 'First run, ms', 'Later runs, ms', 'Ratio']);
  for (const [index, job] of commands.entries()) {
    const first = median(rounds.map(({ ours }) => ours[index]));
    const later = median(Array.from({ length: 7 }, () => time(project, job)));
    const ratio =
      index === 0
        ? `${(first / median(rounds.map(({ peer }) => peer))).toFixed(1)} × ccusage`
        : (first / later).toFixed(2);
    printRow([job.line.slice(2, 4).join(' '), first.toFixed(0), later.toFixed(0), ratio]);
  }
  const ratios = rounds.map(({ peer, ours }) => ours.reduce((a, b) => a + b) / peer);
  const state = bytesUnder(project.path('.git/libra'));
  console.log(`\nAll first runs: ${median(ratios).toFixed(1)} × ccusage. Local state: ${(state / 1e6).toFixed(1)} MB.`);
}

const bytesUnder = (folder) => listTree(folder).reduce((sum, path) => sum + statSync(path).size, 0);

/** `clone` is the repository that the transcripts in `folder` are from, and `file` one of its files. */
export async function onCorpus(folder, clone, file) {
  using project = await benchProject();
  project.git('fetch', '--quiet', clone, 'HEAD');
  project.git('reset', '--quiet', '--hard', 'FETCH_HEAD');
  project.git('gc', '--quiet');
  const codeBytes = bytesUnder(project.path('.git/objects/pack'));
  const ccusage = await ccusageOn(project, folder);
  const libra = (...words) => ({ line: ['libra', 'agent', ...words] });
  const readers = [
    libra('stats'),
    libra('search', 'segfault'),
    libra('blame', file),
    libra('session', 'list', '--file', file),
  ];
  timeFirstUse(project, [libra('import', '--path', folder), ...readers], ccusage);

  heading('Real sessions');
  await row(project, '`stats`', libra('stats'), ccusage, 15);
  await row(
    project,
    '`search`, a question',
    libra('search', 'why did we stop writing hooks for unknown agents'),
    emptyNode(project),
  );
  await row(project, '`review`, the last merge', libra('review', 'HEAD'), emptyNode(project));
  await firstPush(project, 3);
  for (const text of ['segfault', 'rate limit', 'checkpoint']) {
    await row(project, `\`search --exact ${text}\``, libra('search', '--exact', text), gitGrep(project, text));
  }
  const [{ id }] = (await project.json('session', 'list', '--file', file)).sessions;
  await timePages(project, 'real sessions', { id, file, words: 'checkpoint', range: 'HEAD' });

  const { sessions, tokens } = (await project.json('agent', 'stats')).totals;
  time(project, ccusage);
  const { inputTokens, outputTokens, cacheReadTokens, cacheCreationTokens } = JSON.parse(lastOutput(project)).totals;
  project.git('gc', '--quiet');
  const packed = bytesUnder(project.path('.git/objects/pack')) - codeBytes;
  console.log(`\n${sessions} sessions pack to ${(packed / 1e6).toFixed(1)} MB.`);
  console.log(
    `Tokens: libra ${Object.values(tokens).join(', ')}; ccusage ${[inputTokens, outputTokens, cacheReadTokens, cacheCreationTokens].join(', ')}.`,
  );
}
