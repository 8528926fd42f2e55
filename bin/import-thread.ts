// A working thread of `libra agent import`.
import { parentPort, workerData } from 'node:worker_threads';
import { workOn } from '../lib/capture/import/batches.ts';
import type { ThreadData } from '../lib/capture/import/import.ts';
import { TraceStore } from '../lib/store/trace-store.ts';

const { repository, job } = workerData as ThreadData;
const store = new TraceStore(repository);
void workOn(store, job, (outcomes) => parentPort?.postMessage(outcomes)).finally(() => store[Symbol.dispose]());
