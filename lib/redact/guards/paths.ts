import { posix } from 'node:path';
import ignore from 'ignore';
import type { Guard } from '../../model/event.ts';
import { relativeToRoots } from '../../text/paths.ts';
import { lazy, remembered } from '../matching.ts';

export type GuardFor = (path: string) => Guard | undefined;

/** Files that show the form of a credential file, and hold nothing. */
const TEMPLATE =
  /[._-](?:example|sample|template|tmpl|tpl|dist|defaults|schema)(?:\.|$)|^(?:example|sample|template)[._-]/;
/** Folders whose files are named for what they are about: workflows, a chart's templates and translations. */
const ABOUT_SECRETS =
  /(?:^|\/)(?:\.github\/workflows|templates|locales?|i18n|l10n|translations|lang)\/(?:.*\/)?[^/]*(?:secrets?|credentials)[^/]*$/;
const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|php|cs|md|html|lock|pub)$/;

const CREDENTIAL_NAME =
  /^(?:\.env(?:rc|[._*-].*)?|\.dev\.vars|\.flaskenv|[._]netrc|\.(?:npmrc|pypirc|pgpass|my\.cnf|mylogin\.cnf|git-credentials|htpasswd|s3cfg|boto|vault-token|vault[_-]pass.*|dockercfg|terraformrc|databrickscfg|sentryclirc|authinfo|secrets?)|pgpass\.conf|kubeconfig|rclone\.conf|id_(?:rsa|dsa|ecdsa|ed25519).*|(?:.*[._-]|)(?:secrets?|credentials)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|properties|tfvars|csv|txt)|client_secret.*\.json|service[_-]?account.*\.json)$/;
const CREDENTIAL_ENDING =
  /(?<!^process|\.meta|^os|^bun|^deno)\.env$|\.(?:key|p8|p12|pfx|ppk|jks|keystore|kubeconfig)$|(?<!pub|public[_-]?)(?:key|private)[\w-]{0,40}\.pem$/;
const CREDENTIAL_PLACE =
  /\/(?:\.(?:aws|gem|cargo|bundle)\/credentials[\w.]*|\.docker\/config\.json|\.kube\/config|gh\/hosts\.yml|\.[\w-]+\/auth\.json|etc\/shadow|run\/secrets\/.+)$/;

/** A snapshot's raw copy may be of any file, and a search of the whole work tree reaches it. */
const RAW_COPY = '/libra/snapshots/blobs/';

/** The name of every credential file, and of every raw copy, holds one of these. */
export const CREDENTIAL_FILE_PARTS =
  '.env|.dev.vars|.flaskenv|netrc|npmrc|pypirc|pgpass|.cnf|credentials|htpasswd|.s3cfg|.boto|.vault|.docker|.terraformrc|.databrickscfg|.sentryclirc|.authinfo|secret|kube|rclone|id_rsa|id_dsa|id_ec|id_ed|account|.key|.p8|.p12|.pfx|.jks|.ppk|.pem|hosts.yml|auth.json|/shadow|snapshots/blobs|snapshots\\blobs';

/** Deeper folders are not looked at, which bounds the work for a hostile path. */
const MAX_DEPTH = 64;

const parts = lazy(() => CREDENTIAL_FILE_PARTS.split('|'));

/** Whether a file exists to hold credentials. `path` has forward slashes. */
export function isCredentialFile(path: string): boolean {
  const lower = path.slice(-300).toLowerCase();
  if (!parts().some((part) => lower.includes(part))) return false;
  const name = lower.slice(lower.lastIndexOf('/') + 1);
  const isKnown = CREDENTIAL_NAME.test(name) || CREDENTIAL_ENDING.test(name) || CREDENTIAL_PLACE.test(`/${lower}`);
  return isKnown && !TEMPLATE.test(name) && !SOURCE.test(name) && !ABOUT_SECRETS.test(lower);
}

/** Whether a credential file is of the kind whose lines are `NAME=value`. */
export function holdsAssignments(path: string): boolean {
  return /(?:\/\.env[^/]*|\.env|\/\.(?:npmrc|flaskenv|dev\.vars))$/i.test(path);
}

/** Tells guarded files from others. `neverRecord` holds patterns as in .gitignore, relative to `workTree`. */
export function pathGuard(neverRecord: readonly string[], workTree: string | undefined): GuardFor {
  const isListed = pathMatcher(neverRecord.flatMap(readingsOf));
  const isNeverRecorded = (path: string): boolean => {
    const inside = workTree !== undefined && /^(?:\/|\w:)/.test(path) ? relativeToRoots(path, [workTree]) : undefined;
    if (inside !== undefined) return isListed(inside);
    // A path that does not start at the work tree's root may reach it by a link, or from another folder, so there an
    // anchored pattern matches at any depth: to leave out too much is the safe mistake.
    const names = path.split('/').slice(-MAX_DEPTH);
    return names.some((_, index) => isListed(names.slice(index).join('/')));
  };
  return remembered((written) => {
    const path = withSlashes(written);
    if (path.includes(RAW_COPY) || (neverRecord.length > 0 && isNeverRecorded(path))) return 'never-record';
    return isCredentialFile(path) ? 'credential-file' : undefined;
  });
}

/**
 * git reads `#notes` as a comment, `[...slug]` as a choice of letters, and the stars of `data/**.csv` as one. Whoever
 * lists those means the name itself, or any depth, so that reading counts as well.
 */
function readingsOf(pattern: string): string[] {
  if (pattern.startsWith('!')) return [pattern];
  const literal = pattern.replaceAll(/^#|(?<!\\)[[\]]/g, '\\$&');
  return [...new Set([pattern, literal, pattern.replace(/(?<=\/)\*\*(?=[^/*])/, '**/*')])];
}

/**
 * Matches relative paths, of files or folders, as git matches a .gitignore. Case and Unicode form are ignored, because
 * the usual file systems of macOS and Windows ignore them.
 */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
  const rules = lazy(() => ignore().add(patterns.map((pattern) => pattern.normalize().replace(/^(!?)\.\//, '$1/'))));
  return (written) => {
    const path = written.normalize().split('/', MAX_DEPTH).join('/');
    return ignore.isPathValid(path) && (rules().ignores(path) || rules().ignores(`${path}/`));
  };
}

function withSlashes(path: string): string {
  const slashed = path.replaceAll('\\', '/');
  return slashed.includes('./') || slashed.includes('//') ? posix.normalize(slashed) : slashed;
}
