import type { Language } from '../language.js';

/** For libraries whose calls name an object and its method. Each form captures the two. */
export function methodStubs(callee: RegExp, ...forms: RegExp[]): NonNullable<Language['stubs']> {
  return {
    callee,
    targets: (call) =>
      forms.flatMap((form) => {
        const [, object, method] = form.exec(call.slice(0, 500)) ?? [];
        return method === undefined ? [] : `${object}.${method}`;
      }),
  };
}
