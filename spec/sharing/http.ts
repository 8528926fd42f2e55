import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** Serves the repositories in `root` by smart HTTP on loopback. `intercept` may answer a request itself, and say so. */
export async function serveGit(root, env) {
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body || (await served.intercept?.(request, response, body))) return;
    const output = await served.backend(request, body);
    const split = output.indexOf('\r\n\r\n');
    const headers = output.toString('utf8', 0, split).split('\r\n');
    const { Status = '200', ...rest } = Object.fromEntries(headers.map((line) => line.split(': ')));
    response.writeHead(Number.parseInt(Status), rest).end(output.subarray(split + 4));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const served = {
    url: `http://127.0.0.1:${server.address().port}`,
    intercept: undefined,
    backend({ url, method, headers }, body) {
      const [PATH_INFO, QUERY_STRING = ''] = url.split('?');
      const child = spawn('git', ['http-backend'], {
        stdio: ['pipe', 'pipe', 'ignore'],
        env: {
          ...env,
          PATH_INFO,
          QUERY_STRING,
          GIT_PROJECT_ROOT: root,
          GIT_HTTP_EXPORT_ALL: '1',
          REMOTE_USER: 'dev',
          REQUEST_METHOD: method,
          CONTENT_TYPE: headers['content-type'],
          HTTP_CONTENT_ENCODING: headers['content-encoding'],
          GIT_PROTOCOL: headers['git-protocol'],
        },
      });
      child.stdin.on('error', () => {}).end(body);
      return buffer(child.stdout);
    },
    [Symbol.dispose]() {
      server.close();
      server.closeAllConnections();
    },
  };
  return served;
}
