// Becomes dist/seal.cjs, which a hook starts.
import { load } from './load.ts';

load('seal');
