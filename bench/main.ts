// npm run bench [-- PART…] [--sizes 100,1000] [--corpus FOLDER --clone FOLDER --file PATH]
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { inBackground } from './background.ts';
import { commandsAt, otherCommands } from './commands.ts';
import { onCorpus } from './corpus.ts';
import { inAgents } from './in-agents.ts';
import { pagesAt } from './pages.ts';
import { inManyPlaces } from './places.ts';

const text = { type: 'string' };
const options = { sizes: { type: 'string', default: '100,1000,10000' }, corpus: text, clone: text, file: text };
const { values, positionals } = parseArgs({ options, allowPositionals: true });

const PARTS = {
  start: otherCommands,
  async commands() {
    for (const size of values.sizes.split(',')) await commandsAt(Number(size));
  },
  async pages() {
    for (const size of values.sizes.split(',')) await pagesAt(Number(size));
  },
  corpus: () => onCorpus(resolve(values.corpus), resolve(values.clone), values.file),
  background: inBackground,
  places: inManyPlaces,
  agents: inAgents,
};

const usual = values.corpus ? ['corpus'] : ['start', 'commands', 'background', 'places'];
const chosen = positionals.length > 0 ? positionals : usual;
const unknown = chosen.find(
  (name) => !(name in PARTS) || (name === 'corpus' && !(values.corpus && values.clone && values.file)),
);
if (unknown)
  throw new Error(
    `cannot run "${unknown}"; the parts are ${Object.keys(PARTS).join(', ')}, and corpus needs --corpus, --clone and --file`,
  );

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const name of chosen) await PARTS[name]();
