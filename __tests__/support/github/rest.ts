import { errorReply, ok, Refusal, type ApiRequest, type Reply, type Routes } from './http.js';
import { allows, type Permissions, type Repository } from './repository.js';
import { checkRoutes } from './rest-checks.js';
import { commitRoutes } from './rest-commits.js';
import { gitRoutes } from './rest-git.js';
import { issueRoutes } from './rest-issues.js';
import { pullRoutes } from './rest-pulls.js';
import { repositoryJson } from './shapes.js';

const metadataRoutes: Routes = { handlers: { 'GET /': ({ repository }) => ok(repositoryJson(repository)) } };

// `GET /commits/{+ref}` comes last, as it would also match the routes below a commit.
const routes = [metadataRoutes, checkRoutes, pullRoutes, issueRoutes, gitRoutes, commitRoutes].flatMap(
  ({ scope, handlers }) =>
    Object.entries(handlers).map(([template, handler]) => ({
      name: template.replace('{+', '{'),
      pattern: new RegExp(`^${template.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)').replace(/\{\+(\w+)\}/g, '(?<$1>.*)')}$`),
      scope,
      handler,
    })),
);

export const routeNames = [...routes.map(({ name }) => name), 'POST /graphql'];

export const forbidden = 'Resource not accessible by integration';

export function findRoute(repository: Repository, method: string, path: string) {
  const [, fullName, rest] = /^\/repos\/([^/]+\/[^/]+)(.*)$/.exec(path) ?? [];
  if (fullName?.toLowerCase() !== repository.fullName.toLowerCase()) return undefined;
  for (const route of routes) {
    const match = route.pattern.exec(`${method} ${rest || '/'}`);
    if (!match) continue;
    const params = Object.entries(match.groups ?? {}).map(([name, value]) => [name, decodeURIComponent(value)]);
    return { ...route, params: Object.fromEntries(params) };
  }
  return undefined;
}

export function answerRest(repository: Repository, permissions: Permissions, request: ApiRequest): Reply {
  if (request.path === '/user') return errorReply(403, forbidden);
  const route = findRoute(repository, request.method, request.path);
  if (!route) return errorReply(404, 'Not Found');
  const access = request.writes ? 'write' : 'read';
  if (route.scope && !allows(permissions, route.scope, access)) {
    const needed = `${route.scope.replace('-', '_')}=${access}`;
    return { ...errorReply(403, forbidden), headers: { 'x-accepted-github-permissions': needed } };
  }
  try {
    return route.handler({ ...request, params: route.params, repository });
  } catch (error) {
    if (error instanceof Refusal) return error.reply;
    throw error;
  }
}
