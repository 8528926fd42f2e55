import { dirname, join } from 'node:path';
import { OWN_NAME } from '../../hookfile/entries.ts';
import type { Plan } from '../../hookfile/plan.ts';
import { optInPath } from '../../git/local.ts';
import { userPath } from '../../settings/user.ts';
import type { Env } from '../../support/environment.ts';
import { hasServer, isOwnServer, startsLibra, USER_STDIO_ENTRY } from '../install-mcp.ts';
import type { McpRegistrar } from '../installer.ts';
import { changeTables, parseConfig, tablesAt, type Tables } from './install-config.ts';
import { knownOptIns, repositoryOf } from './install-users.ts';

const SERVERS = ['mcp_servers'];
/** A file beside the repository's opt-in, or the user's list of folders, which says that the server is wanted too. */
const OPT_IN = 'codex-mcp';

const userOptIn = (env: Env): string => userPath(env, 'global', OPT_IN);

/**
 * The server goes in the user's config.toml, as Codex reads a project's only once it is trusted. It stays while the
 * user or any repository wants it. The hooks are in that file for at least as long, so their receipt covers it.
 */
export function mcpRegistrars(configPath: (env: Env) => string): { project: McpRegistrar; user: McpRegistrar<Env> } {
  const registrar = <Owner>(
    placesOf: (owner: Owner) => [config: string, optIn: string, env: Env],
  ): McpRegistrar<Owner> => ({
    register(plan, owner) {
      const [path, optIn] = placesOf(owner);
      changeServers(plan, path, (servers) =>
        hasServer(path, servers[OWN_NAME]) ? servers : { ...servers, [OWN_NAME]: USER_STDIO_ENTRY },
      );
      plan.write(optIn, '', { mode: 0o600 });
    },

    unregister(plan, owner) {
      const [path, optIn, env] = placesOf(owner);
      const wasWanted = plan.read(optIn) !== undefined;
      plan.write(optIn, undefined);
      const isWanting = (file: string): boolean => plan.read(file) !== undefined;
      const repositories = knownOptIns(plan, dirname(path)).filter((known) => isWanting(join(dirname(known), OPT_IN)));
      const remaining = [
        ...repositories.map(repositoryOf),
        ...(isWanting(userOptIn(env)) ? ['`enable --global`'] : []),
      ];
      if (remaining.length > 0) {
        if (wasWanted) plan.notes.push(`Codex keeps the MCP server for ${remaining.join(', ')}.`);
      } else if (isOwnServer(plan.read(path))) {
        changeServers(plan, path, ({ [OWN_NAME]: own, ...others }) =>
          own && !isOwnServer(own) ? { ...others, [OWN_NAME]: own } : others,
        );
      }
    },

    inspect(plan, owner) {
      const [file, optIn] = placesOf(owner);
      if (plan.read(optIn) === undefined) return undefined;
      const servers = tablesAt(file, parseConfig(file, plan.read(file) ?? '').config, SERVERS);
      return { file, isPresent: startsLibra(servers[OWN_NAME]), local: true };
    },
  });
  return {
    project: registrar((repository) => [configPath(repository.env), optInPath(repository, OPT_IN), repository.env]),
    user: registrar((env) => [configPath(env), userOptIn(env), env]),
  };
}

function changeServers(plan: Plan, path: string, change: (servers: Tables) => Tables): void {
  plan.write(path, changeTables(path, plan.read(path) ?? '', SERVERS, change));
}
