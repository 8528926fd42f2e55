import { developerTools } from './developer-tools.ts';

export const CASE_SETS = { 'developer tools': developerTools };
