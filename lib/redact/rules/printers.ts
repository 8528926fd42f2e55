import type { ShellCommand } from '../../text/shell-parser.ts';
import { lazy, remembered, wordSet } from '../matching.ts';
import { hasSecretNamePart, secretKindOf } from './names.ts';

/**
 * Commands that are run to print a secret. A row has the names of a program, a colon, and its uses between commas.
 * A use is the words that must follow in that order, with `|` between choices. `NAME` is an argument that names a
 * secret, `PATH` a path that is the only argument, and `ANY` any use. Lists of settings are left to the other rules.
 */
const PRINTERS = `
  aws: get-secret-value|batch-get-secret-value|get-random-password|get-login-password|get-login, --with-decryption
  aws: get-authorization-token|generate-db-auth-token|get-token|get-password-data, kms decrypt, --include-value
  az: secret show|download|set, keys|key list|renew|regenerate, credential show|reset|renew, list-keys|get-access-token
  gcloud: versions access, print-access-token|print-identity-token|print-refresh-token|get-key-string, kms decrypt
  doctl: auth token, registry docker-config
  oci: secret-bundle get
  kubectl oc k microk8s: get secret|secrets yaml|json|jsonpath|go-template|--template, create token, view-secret, whoami -t|--show-token
  kubectl oc k microk8s: extract secret, config view --raw
  kubeadm: token create|generate
  argocd: initial-password|generate-token
  docker podman: join-token|unlock-key, secret inspect --showsecret
  terraform tofu terragrunt: output NAME
  pulumi: output NAME, output --show-secrets
  heroku: auth:token|authorizations:create|pg:credentials:url|redis:credentials
  fly flyctl: tokens create
  firebase: functions:secrets:access|apphosting:secrets:access|login:ci
  gh glab fly flyctl wrangler turso pscale: auth token
  turso: tokens create
  cloudflared: tunnel|access token
  cf: oauth-token
  git: credential fill
  docker-credential-desktop docker-credential-osxkeychain docker-credential-pass git-credential-manager: get
  vault bao: kv get, read|unwrap, token create, print token, operator init, write -field
  doppler infisical chamber berglas credstash teller: get|read|access
  op: read, item get --fields|--field|--reveal|--otp, document get, signin --raw
  bw bws rbw: get password|totp|notes|item, secret get, unlock|login --raw, generate
  lpass keepassxc-cli dcli keeper: show|password|get
  pass gopass passage: show|otp|generate, PATH
  security: find-generic-password|find-internet-password
  secret-tool keyring kwallet-query: lookup|get|-r
  ansible-vault: view|decrypt
  sops: -d|--decrypt|decrypt
  systemd-creds: decrypt|cat
  rails rake: credentials:show|credentials:fetch|secret
  php: key:generate --show
  openssl: rand
  wg: genkey|genpsk
  get-secret get-azkeyvaultsecret get-secsecretvalue get-azaccesstoken convertfrom-securestring pwgen diceware: ANY
  printenv jq yq: NAME`;

/** Any program prints a secret when one of these words comes before the name of one. */
const ASKS_FOR_VALUE = /^(?:(?:\w+:|--)?get(?:-raw)?|printenv|--query|--?field|jsonpath)$/i;

/** These take such words for a pattern, a file or text. */
const HANDLES_TEXT = /^(?:[ef]?grep|rg|sed|awk|find|ls|cat|echo|printf|man|go|apt(?:-get)?|kubectl|oc|k|curl|https?)$/;

type Use = readonly (readonly string[])[];

const rows = lazy(() => PRINTERS.split('\n').map((row) => row.split(': ')));

const programs = lazy(() => wordSet(rows().reduce((all, [names]) => `${all} ${names}`, '')));

const usesOf = remembered((program): Use[] =>
  rows()
    .filter(([names]) => program !== '' && `${names} `.includes(` ${program} `))
    .flatMap(([, uses = '']) => uses.split(', '))
    .map((use) => use.split(' ').map((choices) => choices.split('|'))),
);

/** Programs that pass on what they read. Any other, as in `… | docker login`, uses the secret and does not show it. */
const FILTER = /^(?:base64|[jy]q|[ef]?grep|sed|awk|cut|tr|head|tail|cat|tee|sort|xxd|python3?|echo|ConvertFrom-Json)$/;

/** Whether a script, given as its commands, shows what a command prints that is run to print a secret. */
export function showsSecret(commands: readonly ShellCommand[]): boolean {
  const showing = new Set<ShellCommand>();
  for (const command of commands) {
    const { words, pipedFrom, subshell, redirections } = command;
    const passesOn = pipedFrom !== undefined && showing.delete(pipedFrom) && FILTER.test(words[0] ?? '');
    const isKept =
      subshell?.receiver || redirections.some(({ mode, descriptor }) => mode !== 'read' && descriptor === 1);
    if (!isKept && (passesOn || printsSecret(words))) showing.add(command);
  }
  return showing.size > 0;
}

function printsSecret(words: readonly string[]): boolean {
  const [path = '', ...rest] = /^(?:npx|bunx|pnpx)$/.test(words[0] ?? '') ? words.slice(1) : words;
  const program = path.replace(/^.*[/\\]|\.exe$/g, '').toLowerCase();
  if (rest.includes('--help')) return false;
  if (/^(?:echo|printf|write-output|write-host)$/.test(program))
    return namesSecret(/^\$\{?(?:env:)?(\w+)\}?$/.exec(rest.at(-1) ?? '')?.[1]) && !rest.at(-2)?.includes(' ');
  if (/^(?:python|node|ruby)/.test(program))
    return /secrets\.token_\w+\(|generate_key\(|get_random_secret_key\(|log\(.{0,30}randomBytes\(/.test(rest[1] ?? '');
  if (/^(?:psql|mysql|mariadb|sqlite3|sqlcmd)$/.test(program))
    return rest.some((word) => namesSecret(/^select (\w+) from /i.exec(word)?.[1]));
  const args = rest.flatMap((word) => (word.startsWith('-') ? word.split(/=|(?<=^-o)(?=\w)/, 2) : word));
  if (usesOf(program).some((use) => isUse(use, args))) return true;
  const asking = args.findIndex((word) => ASKS_FOR_VALUE.test(word));
  const mayAsk = asking >= 0 && (args[asking] === 'printenv' || !HANDLES_TEXT.test(program));
  return mayAsk && args.slice(asking + 1, asking + 3).some(namesSecret);
}

function isUse(use: Use, args: readonly string[]): boolean {
  let matched = 0;
  for (const word of args) if (use[matched]?.some((choice) => fits(choice, word, args))) matched++;
  return matched === use.length || use[0]?.[0] === 'ANY';
}

function fits(choice: string, word: string, args: readonly string[]): boolean {
  if (choice === 'NAME') return namesSecret(word);
  if (choice === 'PATH') return args.length === 1 && word.includes('/');
  // As in secret/db and jsonpath={.data}.
  return word.split(/[/=]/, 1)[0] === choice;
}

function namesSecret(word: string | undefined): boolean {
  if (word === undefined || /\s|^-|^(?:PWD|secrets?|keys?|tokens|license)$/.test(word)) return false;
  const kind = secretKindOf(word);
  return kind !== undefined && kind !== 'hint';
}

/** False for most commands, which then need no parsing. */
export function namesPrinter(command: string): boolean {
  const words = command.split(/[\s;|&(/'"]+/);
  return words.some((word) => programs().has(word.toLowerCase())) || words.slice(0, 40).some(hasSecretNamePart);
}
