import { maskName } from '../../core/secrets.js';
import { shorten } from '../../core/wording.js';

/** A copy. A mere slice of a string would keep the whole chunk of the report in memory. */
export function copyOfText(text: string): string {
  return ` ${text}`.slice(1);
}

/** A name from a report, fit to store and show. */
export function keptName(name: string): string {
  return copyOfText(shorten(maskName(name), 1000));
}
