import { once } from 'node:events';
import { createServer, request, type Server } from 'node:http';
import { connect, type AddressInfo, type Socket } from 'node:net';
import { afterwards } from '../scratch.js';

export const loopback = '127.0.0.1';

/** Listens on a free loopback port until the test file is done. */
export async function listen(server: Server) {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  // Tests block this process while git runs, and a late idle timer would cut a connection that is in use again.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, loopback), 'listening');
  afterwards(() => {
    for (const socket of sockets) socket.destroy();
    return new Promise((done) => server.close(done));
  });
  return (server.address() as AddressInfo).port;
}

/** A proxy that leads from one made-up host to the stand-in's port, and nowhere else. */
export async function startProxy(host: string, port: number) {
  const passed: string[] = [];
  const refused: string[] = [];
  const admit = (method: string | undefined, target: string, url: string) => {
    const known = URL.canParse(url) && new URL(url).host === host;
    (known ? passed : refused).push(`${method} ${target}`);
    return known;
  };

  const server = createServer((incoming, response) => {
    const { method, headers, url = '' } = incoming;
    if (!admit(method, url, url)) return void response.writeHead(403).end();
    const { pathname, search } = new URL(url);
    const onward = request({ host: loopback, port, method, headers, path: pathname + search, agent: false }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    incoming.pipe(onward).on('error', () => response.destroy());
  });
  server.on('connect', ({ method, url = '' }, client, head) => {
    client.on('error', () => undefined);
    if (!admit(method, url, `http://${url}`)) return void client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    const onward = connect(port, loopback, () => {
      client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
      onward.write(head);
      client.pipe(onward).pipe(client);
    });
    onward.on('error', () => client.destroy());
    client.on('close', () => onward.destroy());
  });
  return { url: `http://${loopback}:${await listen(server)}`, passed, refused };
}
