import { posix } from 'node:path';
import type { Guard } from '../../model/event.ts';
import { lazy, remembered } from '../matching.ts';

export type GuardFor = (path: string) => Guard | undefined;

/** Files that show the form of a credential file, and hold nothing. */
const TEMPLATE = /[._-](?:example|sample|template|tmpl|tpl|dist|defaults|schema)(?:\.|$)/;
const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|php|cs|md|html|lock|pub)$/;

const CREDENTIAL_NAME =
  /^(?:\.env(?:rc|[._*-].*)?|\.dev\.vars|\.flaskenv|[._]netrc|\.(?:npmrc|pypirc|pgpass|my\.cnf|mylogin\.cnf|git-credentials|htpasswd|s3cfg|boto|vault-token|vault[_-]pass.*|dockercfg|terraformrc|databrickscfg|sentryclirc|authinfo|secrets?)|pgpass\.conf|kubeconfig|rclone\.conf|id_(?:rsa|dsa|ecdsa|ed25519).*|(?:.*[._-]|)(?:secrets?|credentials)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|properties|tfvars|csv|txt)|client_secret.*\.json|service[_-]?account.*\.json)$/;
const CREDENTIAL_ENDING =
  /(?<!^process|\.meta|^os|^bun|^deno)\.env$|\.(?:key|p8|p12|pfx|ppk|jks|keystore|kubeconfig)$|(?<!pub|public[_-]?)(?:key|private)[\w-]{0,40}\.pem$/;
const CREDENTIAL_PLACE =
  /\/(?:\.(?:aws|gem|cargo|bundle)\/credentials[\w.]*|\.docker\/config\.json|\.kube\/config|gh\/hosts\.yml|\.[\w-]+\/auth\.json|etc\/shadow|run\/secrets\/.+)$/;

/** The name of every credential file holds one of these. */
export const CREDENTIAL_FILE_PARTS =
  '.env|.dev.vars|.flaskenv|netrc|npmrc|pypirc|pgpass|.cnf|credentials|htpasswd|.s3cfg|.boto|.vault|.docker|.terraformrc|.databrickscfg|.sentryclirc|.authinfo|secret|kube|rclone|id_rsa|id_dsa|id_ec|id_ed|account|.key|.p8|.p12|.pfx|.jks|.ppk|.pem|hosts.yml|auth.json|/shadow';

const parts = lazy(() => CREDENTIAL_FILE_PARTS.split('|'));

/** Whether a file exists to hold credentials. `path` has forward slashes. */
export function isCredentialFile(path: string): boolean {
  const lower = path.slice(-300).toLowerCase();
  if (!parts().some((part) => lower.includes(part))) return false;
  const name = lower.slice(lower.lastIndexOf('/') + 1);
  const isKnown = CREDENTIAL_NAME.test(name) || CREDENTIAL_ENDING.test(name) || CREDENTIAL_PLACE.test(`/${lower}`);
  return isKnown && !TEMPLATE.test(name) && !SOURCE.test(name);
}

/** Tells guarded files from others. `neverRecord` holds patterns as in .gitignore, relative to `workTree`. */
export function pathGuard(neverRecord: readonly string[], workTree: string | undefined): GuardFor {
  const root = workTree && `${withSlashes(workTree).replace(/\/$/, '')}/`;
  const globs = neverRecord.map(compileGlob);
  return remembered((written) => {
    const path = withSlashes(written);
    const inside = root && path.startsWith(root) ? path.slice(root.length) : undefined;
    const isNeverRecorded = globs.findLast((glob) => matches(glob, path, inside))?.includes;
    if (isNeverRecorded) return 'never-record';
    return isCredentialFile(path) ? 'credential-file' : undefined;
  });
}

function withSlashes(path: string): string {
  const slashed = path.replaceAll('\\', '/');
  return slashed.includes('./') || slashed.includes('//') ? posix.normalize(slashed) : slashed;
}

interface Glob {
  readonly includes: boolean;
  readonly anchored: boolean;
  readonly pattern: RegExp;
}

/**
 * A path that does not start at the work tree's root may reach it by a link, or from another folder, so there an
 * anchored pattern matches at any depth: to leave out too much is the safe mistake.
 */
function matches({ anchored, pattern }: Glob, path: string, inside: string | undefined): boolean {
  const match = pattern.exec(inside ?? path);
  return match !== null && (!anchored || inside === undefined || match.index === 0);
}

const GLOB_PARTS: Readonly<Record<string, string>> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };

function compileGlob(written: string): Glob {
  const includes = !written.startsWith('!');
  const glob = written.slice(includes ? 0 : 1).replace(/\/(?:\*\*)?$/, '');
  const source = glob
    .replace(/^\.?\//, '')
    .replace(
      /\*\*\/?|\[!?\w(?:\w|-\w)*\]|[^\w/]/g,
      (part) => GLOB_PARTS[part] ?? (part.length > 1 ? part.replace('!', '^') : `\\${part}`),
    );
  // Case is ignored because the usual file systems of macOS and Windows ignore it.
  return { includes, anchored: glob.includes('/'), pattern: new RegExp(`(?:^|/)${source}(?:/|$)`, 'i') };
}
