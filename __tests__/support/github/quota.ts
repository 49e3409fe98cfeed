import { timestamp } from './objects.js';

/** One of a token's hourly allowances. */
export class Quota {
  used = 0;
  readonly #reset = Math.ceil(Date.now() / 1000) + 3600;

  constructor(
    private readonly resource: 'core' | 'graphql',
    public limit: number,
  ) {}

  get state() {
    const { limit, used } = this;
    return { limit, used, remaining: Math.max(limit - used, 0), resetAt: timestamp(this.#reset * 1000) };
  }

  get headers() {
    const { limit, used, remaining } = this.state;
    const values = { limit, used, remaining, reset: this.#reset, resource: this.resource };
    return Object.fromEntries(Object.entries(values).map(([name, value]) => [`x-ratelimit-${name}`, String(value)]));
  }
}
