import { posix } from 'node:path';
import { uniq } from 'es-toolkit';

const classDeclaration =
  /^([ \t]{0,8})(?:@[\w.]{1,60}(?:\([^()\n]{0,200}\))? |[a-z]{1,12} ){0,6}(?:class|object) ([\p{L}\d_]+)/gmu;

/** The qualified names of a file's outermost classes, in the JVM's languages, PHP and C#. */
export function declaredClasses(path: string, source: string): string[] {
  const namespace = /^(?:<\?php )?(?:package|namespace) +([\p{L}\d_.\\]+)/mu.exec(source)?.[1]?.replaceAll('\\', '.');
  const { name: stem, ext } = posix.parse(path);
  const found = [...source.matchAll(classDeclaration)];
  // Only C# indents them, inside its namespace.
  const outermost = ext === '.cs' ? found[0]?.[1] : '';
  const names = found.flatMap(([, indent, name = '']) => (indent === outermost ? name : []));
  const withStem = ext === '.java' || names.length === 0 ? [stem.replace(/[^\p{L}\d_]/gu, '_'), ...names] : names;
  return uniq(withStem).map((name) => (namespace === undefined ? name : `${namespace}.${name}`));
}

export function declaredGoTests(source: string): string[] {
  const found = source.matchAll(/^func ((?:Test|Example|Fuzz|Benchmark)[\p{L}\d_]*)\(/gmu);
  return [...found].map(([, name = '']) => name).filter((name) => name !== 'TestMain');
}
