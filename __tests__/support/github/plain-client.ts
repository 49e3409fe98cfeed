import type { Json } from './http.js';
import type { GitHubStandIn } from './stand-in.js';

/** Talks to the stand-in with no retries or paging, so that its own tests see each reply as it is. */
export function plainClient(github: GitHubStandIn, token = github.token) {
  async function send(method: string, url: string, body?: Json, accept = 'application/json') {
    const headers = { authorization: `token ${token}`, accept };
    const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }
  const rest = (method: string) => (path: string, body?: Json) => send(method, github.repository.url + path, body);
  const graphql = async (query: string, variables?: Json) =>
    (await send('POST', github.graphqlUrl, { query, variables })).body;
  return {
    send,
    get: rest('GET'),
    post: rest('POST'),
    patch: rest('PATCH'),
    delete: rest('DELETE'),
    graphql,
    /** Asks for these fields of the repository. */
    query: (fields: string) =>
      graphql(`{ repository(owner: "${github.owner}", name: "${github.name}") { ${fields} } rateLimit { cost } }`),
  };
}
