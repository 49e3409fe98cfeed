// Checks the REST traffic that the tests recorded against GitHub's OpenAPI description: Hindsight's requests must be
// ones that GitHub documents, and the stand-in's replies ones that GitHub could give.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv, type ValidateFunction } from 'ajv';
import formats from 'ajv-formats';
import type { Json } from '../__tests__/support/github/http.js';
import type { Exchange } from '../__tests__/support/github/traffic.js';

interface Operation {
  method: string;
  template: string;
  pattern: RegExp;
  /** How much of the path is fixed text. Of two operations that match, the more specific is meant. */
  specificity: number;
  parameters: Json[];
  requestBody?: Json;
  responses: Json;
}

const [trafficFolder, descriptionFile] = process.argv.slice(2);
if (!trafficFolder || !descriptionFile) fail(2, 'Usage: check-rest-contract.ts TRAFFIC_FOLDER OPENAPI_JSON');

const exchanges = readTraffic(trafficFolder);
if (exchanges.length === 0) fail(1, `No traffic in ${trafficFolder}. Run the tests with HINDSIGHT_TRAFFIC set to it.`);

const description = JSON.parse(readFileSync(descriptionFile, 'utf8'));
const operations = listOperations();
const ajv = formats.default(new Ajv({ strict: false, validateSchema: false, allErrors: true, logger: false }));
const validators = new Map<Json, ValidateFunction>();
const addedSchemas = new Set<string>();

const counts = new Map<string, number>();
const used = new Set<Operation>();
for (const exchange of exchanges) {
  const { method, path } = exchange;
  const operation = operations.find((candidate) => candidate.method === method && candidate.pattern.test(path));
  if (operation) used.add(operation);
  const problems = operation
    ? [...checkQuery(operation, exchange), ...checkBody(operation, exchange), ...checkReply(operation, exchange)]
    : ['GitHub has no such route'];
  for (const problem of new Set(problems)) {
    const line = `${method} ${operation?.template ?? path}: ${problem}`;
    counts.set(line, (counts.get(line) ?? 0) + 1);
  }
}
if (counts.size > 0) fail(1, [...counts].map(([line, count]) => `${line} (${count}×)`).join('\n'));
console.log(`${exchanges.length} requests to ${used.size} operations agree with GitHub's OpenAPI description.`);

function fail(exitCode: number, message: string): never {
  console.error(message);
  process.exit(exitCode);
}

function readTraffic(folder: string): Exchange[] {
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => readFileSync(join(folder, name), 'utf8').split('\n'))
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

function resolve(node: Json): Json {
  if (!node?.$ref) return node;
  const [, ...keys] = node.$ref.split('/');
  return resolve(keys.reduce((parent: Json, key: string) => parent[key], description));
}

function listOperations() {
  const all = Object.entries<Json>(description.paths).flatMap(([template, methods]) =>
    Object.entries<Json>(methods).map(([method, { parameters: listed = [], requestBody, responses }]): Operation => {
      const parameters: Json[] = listed.map(resolve);
      const segment = (_whole: string, name: string) =>
        parameters.find((parameter) => parameter.name === name)?.['x-multi-segment'] ? '.*' : '[^/]+';
      return {
        method: method.toUpperCase(),
        template,
        pattern: new RegExp(`^${template.replace(/\{([^}]+)\}/g, segment)}$`),
        specificity: template.replace(/\{[^}]+\}/g, '').length,
        parameters,
        requestBody: resolve(requestBody),
        responses,
      };
    }),
  );
  return all.sort((a, b) => b.specificity - a.specificity);
}

/** Rewrites OpenAPI 3.0's `nullable` as JSON Schema, and gives Ajv each named schema that is reached. */
function toJsonSchema(node: Json): Json {
  if (Array.isArray(node)) return node.map(toJsonSchema);
  if (typeof node !== 'object' || node === null) return node;
  if (typeof node.$ref === 'string') {
    const name = node.$ref.split('/').pop();
    if (!addedSchemas.has(name)) {
      addedSchemas.add(name);
      ajv.addSchema(toJsonSchema(resolve(node)), name);
    }
    return { $ref: name };
  }
  const kept = Object.entries(node).filter(([key]) => !['nullable', 'example', 'examples'].includes(key));
  const schema = Object.fromEntries(kept.map(([key, value]) => [key, toJsonSchema(value)]));
  return node.nullable === true ? { if: { type: 'null' }, else: schema } : schema;
}

function violations(subject: string, schema: Json, value: unknown) {
  const validate = validators.get(schema) ?? ajv.compile(toJsonSchema(schema));
  validators.set(schema, validate);
  if (validate(value)) return [];
  return (validate.errors ?? [])
    .filter(({ keyword }) => keyword !== 'if')
    .map(({ instancePath, message }) => `${subject}${instancePath.replace(/\/\d+/g, '/*')} ${message}`);
}

function checkQuery({ parameters }: Operation, { query }: Exchange) {
  return Object.entries(query).flatMap(([name, text]) => {
    const parameter = parameters.find((candidate) => candidate.in === 'query' && candidate.name === name);
    if (!parameter) return [`query parameter ${name} is not documented`];
    const isLiteral = ['integer', 'boolean'].includes(parameter.schema.type) && /^(0|[1-9]\d*|true|false)$/.test(text);
    return violations(`query parameter ${name}`, parameter.schema, isLiteral ? JSON.parse(text) : text);
  });
}

/** GitHub ignores a field that it does not know, so a misspelt one would otherwise go unnoticed. */
function unknownFields(subject: string, schema: Json, value: Json): string[] {
  if (typeof value !== 'object' || value === null) return [];
  const root = resolve(schema);
  const forms = [root, ...(root.oneOf ?? []), ...(root.anyOf ?? []), ...(root.allOf ?? [])].map(resolve);
  if (Array.isArray(value)) {
    const items = forms.find((form) => form.items)?.items;
    return items ? value.flatMap((item) => unknownFields(`${subject}/*`, items, item)) : [];
  }
  if (!forms.some((form) => form.properties)) return [];
  return Object.entries(value).flatMap(([name, inner]) => {
    const field = forms.find((form) => form.properties?.[name])?.properties[name];
    return field ? unknownFields(`${subject}/${name}`, field, inner) : [`${subject}/${name} is not documented`];
  });
}

function checkBody({ requestBody }: Operation, { body }: Exchange) {
  if (body === undefined) return requestBody?.required ? ['the request has no body'] : [];
  const schema = requestBody?.content['application/json']?.schema;
  if (!schema) return ['the request may have no body'];
  return [...violations('request', schema, body), ...unknownFields('request', schema, body)];
}

function checkReply({ responses }: Operation, { status, reply, raw, injected }: Exchange) {
  if (injected || raw || status === undefined) return [];
  const response = resolve(responses[status]);
  if (!response && status < 400) return [`status ${status} is not documented`];
  // The description leaves out most of the errors that any operation can give.
  const schema =
    response?.content?.['application/json']?.schema ??
    (status >= 400 ? description.components.schemas['basic-error'] : undefined);
  if (!schema) return reply === undefined ? [] : [`reply ${status} may have no body`];
  return violations(`reply ${status}`, schema, reply);
}
