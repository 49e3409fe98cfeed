/* Apart from the client, which the CLI loads only when it has a token. */

export interface Endpoints {
  serverUrl: string;
  apiUrl: string;
  graphqlUrl: string;
}

export function endpointsFrom(environment: NodeJS.ProcessEnv): Endpoints {
  const urlIn = (name: string, usual: string): string => (environment[name] || usual).replace(/\/$/, '');
  const apiUrl = urlIn('GITHUB_API_URL', 'https://api.github.com');
  return {
    serverUrl: urlIn('GITHUB_SERVER_URL', 'https://github.com'),
    apiUrl,
    graphqlUrl: urlIn('GITHUB_GRAPHQL_URL', `${apiUrl.replace(/\/api\/v3$/, '/api')}/graphql`),
  };
}
