import type { TypedValues } from '../config/settings.js';
import type { Context } from '../project/context.js';

/** What a report covers, where that is less than every audit on the whole project: the chosen audits, and a change. */
export function analysisScope({ change }: Context, { audits }: TypedValues): string[] {
  const chosen = [audits ?? []].flat().flatMap((line) => String(line).split(/[\s,]+/));
  return [...chosen.filter(Boolean).sort(), ...(change ? ['change'] : [])];
}
