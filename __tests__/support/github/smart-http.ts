import { spawn } from 'node:child_process';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gitEnvironment } from '../environment.js';

export const basicAuthorization = (token: string) =>
  `basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`;

/** The token in a request's basic authorization, if it is sent as an installation token must be. */
export function basicToken({ headers }: IncomingMessage) {
  const [, encoded = ''] = /^basic (.+)$/i.exec(headers.authorization ?? '') ?? [];
  return /^x-access-token:(.+)$/.exec(Buffer.from(encoded, 'base64').toString())?.[1];
}

/** Answers a fetch through `git http-backend`. `path` is what follows the repository's name. */
export async function serveGit(dir: string, path: string, incoming: IncomingMessage, response: ServerResponse) {
  const settings = ['uploadpack.allowAnySHA1InWant=true', 'uploadpack.allowFilter=true', 'http.receivepack=false'];
  const backend = spawn('git', [...settings.flatMap((setting) => ['-c', setting]), 'http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      ...gitEnvironment(),
      GIT_PROJECT_ROOT: dir,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: String(incoming.headers['git-protocol'] ?? ''),
      PATH_INFO: path,
      QUERY_STRING: incoming.url?.split('?')[1] ?? '',
      REQUEST_METHOD: incoming.method,
      CONTENT_TYPE: incoming.headers['content-type'] ?? '',
      HTTP_CONTENT_ENCODING: incoming.headers['content-encoding'] ?? '',
    },
  });
  incoming.pipe(backend.stdin).on('error', () => undefined);
  const output = await buffer(backend.stdout);
  const end = output.indexOf('\r\n\r\n');
  const fields = output.toString('latin1', 0, end).split('\r\n');
  const { Status: status = '200', ...headers } = Object.fromEntries(fields.map((field) => field.split(': ')));
  response.writeHead(parseInt(status), headers).end(output.subarray(end + 4));
}
