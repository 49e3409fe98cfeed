import { isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import { messageOf, UsageError } from '../../core/errors.js';
import { refuseOversized } from './limits.js';

const maxAliases = 100;

export interface YamlFile {
  data: unknown;
  /** The line of the value at this key path, or of the nearest thing that holds it. */
  lineOf(keys: readonly PropertyKey[]): number;
}

/**
 * Parses YAML, and so also JSON. A syntax error is a {@link UsageError} that names the line. The
 * `failsafe` schema keeps every value as text, so that a SHA such as 12e4567 does not become a number.
 */
export function parseYamlFile(path: string, text: string, schema: 'core' | 'failsafe' = 'core'): YamlFile {
  refuseOversized(path, text.length);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { schema, lineCounter, prettyErrors: false, merge: true, logLevel: 'silent' });
  const [mistake] = document.errors;
  if (mistake) {
    throw new UsageError(
      `${path}:${lineCounter.linePos(mistake.pos[0]).line}: ${mistake.message}.`,
      'Mend the syntax there.',
    );
  }

  const lineOf = (keys: readonly PropertyKey[]): number => {
    if (keys.length === 0) return 1;
    const holder: unknown = document.getIn(keys.slice(0, -1), true);
    const node: unknown = isMap(holder)
      ? holder.items.find(({ key }) => isScalar(key) && String(key.value) === String(keys.at(-1)))?.key
      : document.getIn(keys, true);
    return isNode(node) && node.range ? lineCounter.linePos(node.range[0]).line : lineOf(keys.slice(0, -1));
  };
  try {
    return { data: document.toJS({ maxAliasCount: maxAliases }), lineOf };
  } catch (error) {
    throw new UsageError(
      `${path}: ${messageOf(error)}.`,
      `Define each alias before its use, and use at most ${maxAliases}.`,
    );
  }
}
