import { claim, measured, unnormalised, type AssertionClaim } from './claim.js';
import { isConstant, textOf, type Expression } from './expression.js';

/** Of two operands, the one that is compared with a value of this form. */
export function operandBeside(value: RegExp, operands: Expression[]): Expression | undefined {
  const index = operands.length === 2 ? operands.findLastIndex((operand) => value.test(textOf(operand))) : -1;
  return index === -1 ? undefined : operands[1 - index];
}

/** How much it says that two values are equal, or are not, depends on what they are. */
export function equalityClaim(name: string, operands: Expression[], negated: boolean): AssertionClaim {
  const texts = operands.map(textOf);
  const isSame = texts[0] === texts[1] && !operands[0]?.some(({ inner }) => inner);
  if (!negated && operands.length === 2 && (isSame || operands.every(isConstant)))
    return claim(name, 'anything', operands);

  const absent = operandBeside(/^(?:null|nil|none|undefined)$/i, operands);
  if (absent) return claim('nothing', negated ? 'exists' : 'exact', [absent], negated);
  const empty = operandBeside(operands.some(measured) ? /^0$/ : /^(?:""|\[\]|\{\}|\(\))$/, operands);
  if (empty) return claim('empty', negated ? 'exists' : 'exact', [empty], negated);
  if (negated) return claim(name, 'exists', operands, true);

  const some = (pattern: RegExp): boolean => texts.some((text) => pattern.test(text));
  if (some(/^(?:expect|jasmine|mock)\.(?:anything|ANY)\b|^ANY$/)) return claim(name, 'exists', operands);
  if (some(/^typeof\b|^type\(|^(?:expect|jasmine)\.any\(/)) return claim(name, 'type', operands);
  if (operands.some(measured) || some(/^(?:expect|jasmine)\.\w+(?:Containing|Matching)\(/))
    return claim(name, 'partial', operands);
  const plain = operands.map((operand) => unnormalised(operand) ?? operand);
  return claim(name, operands.some(unnormalised) ? 'approximate' : 'exact', plain);
}
