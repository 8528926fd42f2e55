import type { Invocation } from '../support/environment.ts';
import { NO_SEARCH_IN_CWD } from '../support/system.ts';
import { singleQuoted } from '../text/quoting.ts';

const PURPOSE = 'Starts libra for an agent whose PATH lacks libra or Node. `libra enable` writes this file.';

/** Where the usual installers and version managers put Node. */
const NODE_FOLDERS = [
  '"${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin',
  '~/.local/share/fnm/node-versions/*/installation/bin',
  '~/Library/"Application Support"/fnm/node-versions/*/installation/bin',
  '~/.volta/tools/image/node/*/bin',
  '~/.asdf/installs/nodejs/*/bin',
  '~/.local/share/mise/installs/node/*/bin',
  '/opt/homebrew/bin',
  '/usr/local/bin',
  '/usr/bin',
];

/** Removing a version of Node also removes the packages installed in it, so a libra beside another Node will do. */
export function shLauncher([node, script]: Invocation['self']): string {
  return `#!/bin/sh
# ${PURPOSE}
node=${singleQuoted(node)}
script=${singleQuoted(script)}
[ -x "$node" ] && [ -f "$script" ] && exec "$node" "$script" "$@"

# Node or libra has moved.
on_path=$(command -v node)
for folder in "\${on_path%/*}" \\
  ${NODE_FOLDERS.join(' \\\n  ')}; do
  case $folder in /*) ;; *) continue ;; esac
  [ -f "$script" ] && found=$script || found=$folder/libra
  [ -f "$found" ] && "$folder/node" -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' </dev/null 2>/dev/null &&
    exec "$folder/node" "$found" "$@"
done
exit 127
`;
}

/** The Node or the libra that a launcher for sh starts. */
export function pathIn(launcher: string | undefined, name: 'node' | 'script'): string | undefined {
  return new RegExp(`^${name}='(.*)'$`, 'm').exec(launcher ?? '')?.[1]?.replaceAll(String.raw`'\''`, "'");
}

/**
 * cmd.exe reads a script in the console's code page. So the profile, which is where a name beyond ASCII usually is, is
 * left to its variable. For any other such name the code page is changed, by a chcp that must not read the payload.
 */
export function cmdLauncher(self: Invocation['self'], profile: string): string {
  const escape = (text: string): string => text.replaceAll('%', '%%');
  const [node, script] = self.map((path) =>
    path.startsWith(`${profile}\\`) ? `"%USERPROFILE%${escape(path.slice(profile.length))}"` : `"${escape(path)}"`,
  );
  const isAscii = !/\P{ASCII}/u.test(`${node}${script}`);
  const toUtf8 = isAscii ? [] : [String.raw`"%SystemRoot%\System32\chcp.com" 65001 <nul >nul`];
  const lines = [
    '@echo off',
    `rem ${PURPOSE}`,
    'setlocal',
    `set ${NO_SEARCH_IN_CWD}=1`,
    ...toUtf8,
    `set node=${node}`,
    'if not exist %node% set node=node',
    `if exist ${script} (%node% ${script} %*) else libra %*`,
  ];
  return `${lines.join('\r\n')}\r\n`;
}
