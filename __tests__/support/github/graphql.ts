import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildClientSchema, executeSync, GraphQLError, parse, validate } from 'graphql';
import type { DocumentNode, GraphQLResolveInfo, GraphQLSchema } from 'graphql';
import { projectRoot } from '../bundles.js';
import { measureQuery, TypedError } from './graphql-limits.js';
import { createCommitOnBranch, updateRefs } from './graphql-mutations.js';
import { Nodes } from './graphql-nodes.js';
import { ok, type Json, type Reply } from './http.js';
import type { Quota } from './quota.js';
import { botLogin, type Permissions, type Repository } from './repository.js';

let loadedSchema: GraphQLSchema | undefined;
const checkedQueries = new Map<string, { document?: DocumentNode; errors: readonly GraphQLError[] }>();

/** The package's own entry point would build the schema at import, in every test file. */
function githubSchema() {
  if (!loadedSchema) {
    const json = JSON.parse(
      readFileSync(join(projectRoot, 'node_modules/@octokit/graphql-schema/schema.json'), 'utf8'),
    );
    loadedSchema = buildClientSchema(json.data ?? json, { assumeValid: true });
  }
  return loadedSchema;
}

function check(query: string) {
  let checked = checkedQueries.get(query);
  try {
    if (!checked) {
      const document = parse(query);
      checked = { document, errors: validate(githubSchema(), document) };
    }
  } catch (error) {
    if (!(error instanceof GraphQLError)) throw error;
    checked = { errors: [error] };
  }
  checkedQueries.set(query, checked);
  return checked;
}

function resolveField(source: Json, args: Json, _context: unknown, { parentType, fieldName }: GraphQLResolveInfo) {
  const value = source[fieldName];
  if (value === undefined) throw new Error(`The stand-in has no resolver for ${parentType.name}.${fieldName}.`);
  return typeof value === 'function' ? value(args) : value;
}

/** The largest `first` or `last` in a request. */
export function largestPage(body: Json) {
  const { document, errors } = check(body.query);
  return document && errors.length === 0 ? measureQuery(githubSchema(), document, body).largestPage : 0;
}

/** Throws if the query is sound but the stand-in cannot answer it. */
export function answerGraphql(repository: Repository, permissions: Permissions, quota: Quota, body: Json): Reply {
  const { document, errors: mistakes } = check(String(body?.query ?? ''));
  if (!document || mistakes.length > 0) return ok({ errors: mistakes });
  const schema = githubSchema();
  const { cost, nodes: nodeCount, errors: excesses } = measureQuery(schema, document, body);
  if (excesses.length > 0) return ok({ errors: excesses.map(({ type, message }) => ({ type, message })) });
  quota.used += cost;

  const nodes = new Nodes(repository, permissions);
  const rootValue = {
    viewer: { login: botLogin },
    rateLimit: { cost, nodeCount, ...quota.state },
    repository: ({ owner, name }: Json) => {
      nodes.requireRepository(`${owner}/${name}`);
      return nodes.repository();
    },
    createCommitOnBranch: ({ input }: Json) => createCommitOnBranch(nodes, input),
    updateRefs: ({ input }: Json) => updateRefs(nodes, input),
  };
  const { variables: variableValues, operationName } = body;
  const result = executeSync({
    schema,
    document,
    rootValue,
    variableValues,
    operationName,
    fieldResolver: resolveField,
  });
  const errors = result.errors?.map((error) => {
    if (error.originalError instanceof TypedError) return { type: error.originalError.type, ...error.toJSON() };
    if (error.path) throw error.originalError ?? error;
    return error.toJSON();
  });
  return ok({ data: result.data, errors });
}
