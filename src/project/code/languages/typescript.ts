import type { Language } from '../language.js';
import { javascript } from './javascript.js';

export const typescript: Language = { ...javascript, grammar: 'typescript', files: /\.[cm]?ts$/ };
export const tsx: Language = { ...javascript, grammar: 'tsx', files: /\.tsx$/ };
