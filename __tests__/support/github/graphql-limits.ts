import { getArgumentValues, getNamedType, getOperationAST, getVariableValues, Kind } from 'graphql';
import type { DocumentNode, GraphQLObjectType, GraphQLSchema, GraphQLType, SelectionSetNode } from 'graphql';
import type { Json } from './http.js';

const nodeLimit = 500_000;

/** An error as GitHub reports it, with a `type` beside the message. */
export class TypedError extends Error {
  constructor(
    readonly type: string | undefined,
    message: string,
  ) {
    super(message);
  }
}

/** What GitHub works out before it runs a valid query: its cost, and whether it is within bounds. */
export function measureQuery(schema: GraphQLSchema, document: DocumentNode, body: Json) {
  const operation = getOperationAST(document, body.operationName);
  const { coerced } = getVariableValues(schema, operation?.variableDefinitions ?? [], body.variables ?? {});
  const fragments = document.definitions.filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION);
  const errors: TypedError[] = [];
  let [requests, nodes, largestPage] = [0, 0, 0];

  function* fieldsOf(selections: SelectionSetNode, type: GraphQLObjectType): Generator<Json> {
    for (const selection of selections.selections) {
      if (selection.kind === Kind.FIELD) {
        yield { node: selection, field: type.getFields?.()[selection.name.value] };
        continue;
      }
      const fragment =
        selection.kind === Kind.INLINE_FRAGMENT
          ? selection
          : fragments.filter(({ name }) => name.value === selection.name.value)[0];
      const narrowed = fragment.typeCondition ? schema.getType(fragment.typeCondition.name.value) : type;
      yield* fieldsOf(fragment.selectionSet, narrowed as GraphQLObjectType);
    }
  }

  function pageSize(name: string, { first, last }: Json, listsNodes: boolean) {
    const size = first ?? last ?? undefined;
    if (size === undefined) {
      const message = `You must provide a \`first\` or \`last\` value to properly paginate the \`${name}\` connection.`;
      if (listsNodes) errors.push(new TypedError('MISSING_PAGINATION_BOUNDARIES', message));
    } else if (size > 100) {
      const message = `Requesting ${size} records on the \`${name}\` connection exceeds the \`first\` limit of 100 records.`;
      errors.push(new TypedError('EXCESSIVE_PAGINATION', message));
    } else if (size < 1 || (first && last)) {
      errors.push(
        new TypedError('INVALID_PAGINATION', `Give \`${name}\` one of \`first\` and \`last\`, from 1 to 100.`),
      );
    }
    return size ?? 0;
  }

  function walk(selections: SelectionSetNode, type: GraphQLObjectType, parents: number) {
    for (const { node, field } of fieldsOf(selections, type)) {
      if (!node.selectionSet || !field) continue;
      const inner = getNamedType(field.type as GraphQLType) as GraphQLObjectType;
      let children = parents;
      if (inner.name.endsWith('Connection')) {
        const asked = [...fieldsOf(node.selectionSet, inner)].map((child) => child.node.name.value);
        const listsNodes = asked.includes('nodes') || asked.includes('edges');
        const size = pageSize(field.name, getArgumentValues(field, node, coerced), listsNodes);
        children = parents * size;
        requests += parents;
        nodes += children;
        largestPage = Math.max(largestPage, size);
      }
      walk(node.selectionSet, inner, children);
    }
  }

  // Execution reports a missing operation or bad variables.
  if (operation && coerced)
    walk(operation.selectionSet, schema.getRootType(operation.operation) as GraphQLObjectType, 1);
  if (nodes > nodeLimit) {
    const message = `This query requests up to ${nodes.toLocaleString('en-US')} possible nodes which exceeds the maximum limit of 500,000.`;
    errors.push(new TypedError('MAX_NODE_LIMIT_EXCEEDED', message));
  }
  return { cost: Math.max(1, Math.round(requests / 100)), nodes, largestPage, errors };
}
