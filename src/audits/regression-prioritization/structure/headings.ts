/** What the first line of a definition says about it. */
export interface Heading {
  name: string;
  isClass: boolean;
  /** Reached through an object or a class, so that its name alone may mean many things. */
  isMember: boolean;
}

const modifiers =
  '(?:(?:export|default|declare|async|static|public|private|protected|internal|abstract|final|sealed|data|open|override|suspend|readonly) ){0,5}';
const declaredType = new RegExp(
  String.raw`^${modifiers}(?:class|interface|enum|record|object|type) (?!extends\b)([\w$]+)`,
);
const declaredFunction = new RegExp(String.raw`^${modifiers}(?:def|fun|function ?\*?|func( \([^)]*\))?) ([\w$]+)`);
const assigned = new RegExp(
  String.raw`^${modifiers}((?:const|let|var|val) )?((?:[\w$]+\.){0,4})#?([\w$]+)(?:: [^=]{1,120})? ?([=:])(?![=>]) ?(.*)`,
);
const functionValue = /^(?:async )?(?:function\b|[\w$]+ =>|(?:<[^(]*>)?\((?:$|.*=>))/;
const method = /^(?:[\w$<>[\],.?@]+ ){0,8}[*#]?([\w$]+)(?:<[^(]*>)? ?\(/;
const notAName = /^(if|for|while|switch|catch|return|function|else|try|finally|except|exports|synchronized)$/;
const longestHeading = 240;

/** Reads a line of code, in any of the languages of the import graph, that may open a definition. */
export function headingOf(line: string, place: 'top' | 'class' | 'body'): Heading | undefined {
  const heading = line.slice(0, longestHeading).trimEnd();
  const inClass = place === 'class';
  const type = declaredType.exec(heading)?.[1];
  if (type !== undefined) return { name: type, isClass: true, isMember: false };
  const [, receiver, declared] = declaredFunction.exec(heading) ?? [];
  if (declared !== undefined) return { name: declared, isClass: false, isMember: inClass || receiver !== undefined };

  const [, keyword, holder = '', variable, sign, value = ''] = assigned.exec(heading) ?? [];
  if (variable !== undefined && !notAName.test(variable) && (place === 'top' || functionValue.test(value))) {
    const isProperty = inClass || (sign === ':' && place !== 'top') || !/^((module\.)?exports\.)?$/.test(holder);
    return { name: variable, isClass: false, isMember: keyword === undefined && isProperty };
  }
  const mayBeMethod = inClass || (/\)[^()=]*\{$/.test(heading) && !heading.includes('function'));
  const name = mayBeMethod ? method.exec(heading)?.[1] : undefined;
  return name === undefined || notAName.test(name) ? undefined : { name, isClass: false, isMember: true };
}
