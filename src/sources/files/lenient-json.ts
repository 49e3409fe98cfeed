import JSON5 from 'json5';
import { maxDocumentSize } from './limits.js';

/** Also takes comments and trailing commas. What it throws is about JSON, which the text claims to be. */
export function parseLenientJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // JSON5 is far slower.
    if (text.length > maxDocumentSize) throw error;
    try {
      return JSON5.parse(text);
    } catch {
      throw error;
    }
  }
}
