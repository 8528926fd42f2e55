import { developerTools } from './developer-tools.ts';
import { everyday } from './everyday.ts';
import { operations } from './operations.ts';
import { projects } from './projects.ts';
import { services } from './services.ts';
import { sessions } from './sessions.ts';

export const CASE_SETS = { 'developer tools': developerTools, services, everyday, projects, operations, sessions };
