import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ApiRequest, Json, Reply } from './http.js';

/** One line of the traffic that scripts/check-rest-contract.ts reads. */
export interface Exchange {
  method: string;
  path: string;
  query: Record<string, string>;
  body?: Json;
  status?: number;
  /** Absent if it was empty or not JSON. */
  reply?: Json;
  raw: boolean;
  injected: boolean;
}

export function recordExchange(folder: string, request: ApiRequest, reply: Reply | undefined) {
  const { method, path, query, body, injected = false } = request;
  const raw = Buffer.isBuffer(reply?.body);
  const exchange: Exchange = { method, path, query, body, status: reply?.status, raw, injected };
  if (!raw) exchange.reply = reply?.body;
  mkdirSync(folder, { recursive: true });
  appendFileSync(join(folder, `${process.pid}.jsonl`), `${JSON.stringify(exchange)}\n`);
}
