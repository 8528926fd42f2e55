import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono/tiny';
import type { StatusCode } from 'hono/utils/http-status';
import { isSystemError, LibraError } from '../../model/errors.ts';
import { VERSION_HEADER } from './page/script.ts';

const LOOPBACK = '127.0.0.1';

export interface PageRequest {
  readonly view: string;
  readonly fields: Readonly<Record<string, string>>;
  /** What a page that refreshes itself already shows. */
  readonly version?: string;
}

/** Gives undefined if the page would be the same as the one that is shown. */
export type Answer = (
  request: PageRequest,
) => Promise<{ readonly status: StatusCode; readonly html: string } | undefined>;

export interface Server extends Disposable {
  /** It holds the secret. */
  readonly url: string;
  /** Leads to `url` once. Other users can read a browser's command line, so a browser is started with this. */
  readonly oneTimeUrl: string;
}

/** Each page has a policy of its own too. These are the parts that only a header can give. */
const HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy': "frame-ancestors 'none'",
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

const REFUSAL = 'Use the address that `libra browse` printed. It is a new one at each start.\n';

/**
 * Listens on loopback, at a free port if `port` is 0. The secret is the first folder of every address, and not a
 * cookie, which a browser would send to every other port of this machine too.
 */
export async function serve(port: number, answer: Answer): Promise<Server> {
  const server = createServer();
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (cause) {
    if (!isSystemError(cause)) throw cause;
    const reason = cause.code === 'EADDRINUSE' ? 'another program has it' : cause.code;
    throw new LibraError('io', `cannot listen on port ${port}: ${reason}`, {
      hint: 'Give another --port, or none for a free one.',
      cause,
    });
  }
  const address = server.address();
  const { host, origin } = new URL(`http://${LOOPBACK}:${typeof address === 'object' ? address?.port : port}`);
  const [secret, ticket] = [newSecret(), newSecret()];
  const listener = getRequestListener(appOf(host, secret, ticket, answer).fetch);
  server.on('request', (request, response) => void listener(request, response));
  return {
    url: `${origin}/${secret}/`,
    oneTimeUrl: `${origin}/${ticket}`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

function appOf(host: string, secret: string, ticket: string, answer: Answer): Hono {
  let isTicketUsed = false;
  const app = new Hono();
  app.use(async (context, next) => {
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
    const [, folder = '', view] = context.req.path.split('/');
    // A site can point a name of its own at loopback, and so become of the same origin as this server.
    if (context.req.header('host') !== host) return context.text(REFUSAL, 403);
    if (!isTicketUsed && isSame(folder, ticket)) isTicketUsed = true;
    else if (!isSame(folder, secret)) return context.text(REFUSAL, 403);
    else if (view !== undefined) return next();
    return context.redirect(`/${secret}/`);
  });
  app.get('*', async ({ req, newResponse }) => {
    const view = req.path.slice(`/${secret}/`.length);
    const page = await answer({ view, fields: req.query(), version: req.header(VERSION_HEADER) });
    if (!page) return newResponse(null, 204);
    return newResponse(page.html, page.status, { 'Content-Type': 'text/html; charset=utf-8' });
  });
  app.all('*', (context) => context.text('libra browse only reads.\n', 405, { Allow: 'GET, HEAD' }));
  return app;
}

function newSecret(): string {
  return randomBytes(16).toString('hex');
}

function isSame(given: string, secret: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}
