import { unique } from '../../core/collections.js';

/** The qualified names of a file's outermost classes, in the JVM's languages, PHP and C#. */
export function declaredClasses(source: string): string[] {
  const namespace = /^(?:<\?php )?(?:package|namespace) +([\p{L}\d_.\\]+)/mu.exec(source)?.[1]?.replaceAll('\\', '.');
  const found = [...source.matchAll(/^([ \t]{0,8})(?:[@\w]{1,30} ){0,5}(?:class|object) ([\p{L}\d_]+)/gmu)];
  const outermost = found.filter(([, indent]) => indent === found[0]?.[1]);
  return unique(outermost.map(([, , name = '']) => (namespace === undefined ? name : `${namespace}.${name}`)));
}

export function declaredGoTests(source: string): string[] {
  const found = source.matchAll(/^func ((?:Test|Example|Fuzz|Benchmark)[\p{L}\d_]*)\(/gmu);
  return [...found].map(([, name = '']) => name).filter((name) => name !== 'TestMain');
}
