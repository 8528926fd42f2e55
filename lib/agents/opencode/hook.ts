import { hookReader } from '../opencode-core/hook.ts';
import { partsIn } from './content.ts';

export const readHook = hookReader('opencode', partsIn);
