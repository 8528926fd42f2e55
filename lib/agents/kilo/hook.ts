import { hookReader } from '../opencode-core/hook.ts';

export const readHook = hookReader('kilo');
