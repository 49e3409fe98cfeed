import type { Language } from '../language.js';
import { csharp } from './csharp.js';
import { go } from './go.js';
import { java } from './java.js';
import { javascript } from './javascript.js';
import { kotlin } from './kotlin.js';
import { php } from './php.js';
import { python } from './python.js';
import { ruby } from './ruby.js';
import { rust } from './rust.js';
import { tsx, typescript } from './typescript.js';

export const languages: Language[] = [javascript, typescript, tsx, python, go, rust, java, kotlin, ruby, csharp, php];
