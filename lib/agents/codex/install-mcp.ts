import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { OWN_NAME } from '../../hookfile/entries.ts';
import { resolveLinks, type Plan } from '../../hookfile/plan.ts';
import { optInPath } from '../../git/local.ts';
import type { Env } from '../../support/environment.ts';
import { hasServer, isOwnServer, startsLibra, STDIO_ENTRY } from '../install-mcp.ts';
import type { McpRegistrar } from '../installer.ts';
import { changeTables, parseConfig, tablesAt, type Tables } from './install-config.ts';
import { knownOptIns, repositoryOf } from './install-users.ts';

const SERVERS = ['mcp_servers'];
/** A file beside the repository's opt-in, which says that it wants the server too. */
const OPT_IN = 'codex-mcp';

/**
 * The server goes in the user's config.toml, as Codex reads a project's only once it is trusted. It stays while any
 * repository wants it. The hooks are in that file for at least as long, so their receipt covers it.
 */
export function mcpRegistrar(configPath: (env: Env) => string): McpRegistrar {
  return {
    register(plan, repository) {
      const path = configPath(repository.env);
      changeServers(plan, path, (servers) =>
        hasServer(path, servers[OWN_NAME]) ? servers : { ...servers, [OWN_NAME]: STDIO_ENTRY },
      );
      plan.write(optInPath(repository, OPT_IN), '', { mode: 0o600 });
    },

    unregister(plan, repository) {
      const [path, optIn] = [configPath(repository.env), optInPath(repository, OPT_IN)];
      const wasWanted = plan.read(optIn) !== undefined;
      plan.write(optIn, undefined);
      const remaining = knownOptIns(plan, dirname(path))
        .map((known) => join(dirname(known), OPT_IN))
        .filter((other) => other !== resolveLinks(optIn) && existsSync(other));
      if (remaining.length > 0) {
        if (wasWanted) plan.notes.push(`Codex keeps the MCP server for ${remaining.map(repositoryOf).join(', ')}.`);
      } else if (isOwnServer(plan.read(path))) {
        changeServers(plan, path, ({ [OWN_NAME]: own, ...others }) =>
          own && !isOwnServer(own) ? { ...others, [OWN_NAME]: own } : others,
        );
      }
    },

    inspect(plan, repository) {
      if (plan.read(optInPath(repository, OPT_IN)) === undefined) return undefined;
      const file = configPath(repository.env);
      const servers = tablesAt(file, parseConfig(file, plan.read(file) ?? '').config, SERVERS);
      return { file, isPresent: startsLibra(servers[OWN_NAME]), local: true };
    },
  };
}

function changeServers(plan: Plan, path: string, change: (servers: Tables) => Tables): void {
  plan.write(path, changeTables(path, plan.read(path) ?? '', SERVERS, change));
}
