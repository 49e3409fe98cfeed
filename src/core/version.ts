/** A test holds this to the version in package.json. */
export const version = '0.1.0';
