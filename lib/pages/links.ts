import type { SessionFilter } from '../index/filter.ts';
import { markup, type Content } from './html.ts';

export type View = '' | 'session' | 'diff' | 'files' | 'file' | 'commit' | 'branches' | 'review' | 'report';

/** Empty values are left out of an address. */
export type AddressFields = Readonly<Record<string, string | number | undefined>>;

/** A review knows a session by its id alone. */
interface Linked {
  readonly id: string;
  readonly agent?: string;
}

/**
 * The addresses of the views of `libra browse`. A page that is written to a file has none. They are all relative to one
 * folder, whose name is the server's secret, so no page holds the secret.
 */
export class Links {
  readonly #repository: string | undefined;

  /** `repository` is its path, where several are served. */
  constructor(repository?: string) {
    this.#repository = repository;
  }

  /** The same views in the repository that a row names, if it names one. */
  of({ repository = this.#repository }: { readonly repository?: string }): Links {
    return new Links(repository);
  }

  to(view: View, query: AddressFields = {}, fragment?: string): string {
    const given = Object.entries({ repo: this.#repository, ...query }).flatMap(([name, value = '']) =>
      value === '' ? [] : [[name, String(value)] as [string, string]],
    );
    const search = String(new URLSearchParams(given)).replaceAll('%2F', '/');
    return `./${view}${search && `?${search}`}${fragment ? `#${fragment}` : ''}`;
  }

  sessions(filter: SessionFilter): string {
    return this.to('', { ...filter });
  }

  session(session: Linked, turn?: number): string {
    return this.to('session', { id: nameOf(session), turn }, turn === undefined ? undefined : `turn-${turn}`);
  }

  diff(session: Linked, turn: number): string {
    return this.to('diff', { id: nameOf(session), turn });
  }

  file(path: string, line?: number): string {
    return this.to('file', { path }, line ? `L${line}` : undefined);
  }

  commit(id: string): string {
    return this.to('commit', { id });
  }
}

function nameOf({ agent, id }: Linked): string {
  return agent ? `${agent}/${id}` : id;
}

/** `content` as a link, if there is an address. */
export function link(address: string | false | undefined, content: Content): Content {
  return address ? markup`<a href="${address}">${content}</a>` : content;
}

/** A commit's short id. */
export function commitLink(commit: string, links: Links | undefined): Content {
  return link(links?.commit(commit), markup`<code>${commit.slice(0, 8)}</code>`);
}

/** A path in which each folder leads to its list of files. */
export function pathTrail(path: string, links: Links): Content {
  const names = path === '' ? [] : path.split('/');
  const folderAt = (depth: number): string | false =>
    depth < names.length && links.to('files', { path: names.slice(0, depth).join('/') });
  return ['Files', ...names].map((name, depth) => [depth > 0 && markup`<i>/</i>`, link(folderAt(depth), name)]);
}
