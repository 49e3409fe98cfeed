/** Data kept as JSON until it is needed: one string loads from the cache far faster than many small objects. */
export type Packed<Data> = string & { readonly holds?: Data };

export function pack<Data>(data: Data): Packed<Data> {
  return JSON.stringify(data);
}

export function unpack<Data>(packed: Packed<Data>): Data {
  return JSON.parse(packed) as Data;
}
