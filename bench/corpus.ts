// Real transcripts, beside ccusage and git grep.
import { chmodSync, cpSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { npm } from '../spec/support/install.ts';
import { gitGrep } from './commands.ts';
import { benchProject, heading, lastOutput, row, time } from './measure.ts';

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

export async function onCorpus(folder) {
  using project = await benchProject();
  const ccusage = await ccusageOn(project, folder);
  heading('Real sessions');
  await row(project, '`import`', { line: ['libra', 'agent', 'import', '--path', folder] }, ccusage, 0);
  await row(project, '`stats`', { line: ['libra', 'agent', 'stats'] }, ccusage);
  for (const text of ['segfault', 'checkpoint']) {
    await row(project, `\`search ${text}\``, { line: ['libra', 'agent', 'search', text] }, gitGrep(project, text));
  }

  const { sessions, tokens } = (await project.json('agent', 'stats')).totals;
  time(project, ccusage);
  const { inputTokens, outputTokens, cacheReadTokens, cacheCreationTokens } = JSON.parse(lastOutput(project)).totals;
  project.git('gc', '--quiet');
  const packs = readdirSync(project.path('.git/objects/pack')).map(
    (name) => statSync(project.path('.git/objects/pack', name)).size,
  );
  console.log(`\n${sessions} sessions pack to ${(packs.reduce((a, b) => a + b) / 1e6).toFixed(1)} MB.`);
  console.log(
    `Tokens: libra ${Object.values(tokens).join(', ')}; ccusage ${[inputTokens, outputTokens, cacheReadTokens, cacheCreationTokens].join(', ')}.`,
  );
}
