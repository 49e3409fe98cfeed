/* Posting lists in a few flat arrays. Most terms occur once, and an array for each takes far more memory. */

/** Those of term `t` lie from `starts[t]` up to `starts[t + 1]`. */
export interface Postings {
  starts: Int32Array;
  documents: Int32Array;
  weights: Float64Array;
}

/** Terms are numbered from 0 as they first appear, and documents are added one after another. */
export class PostingLog {
  readonly terms: number[] = [];
  readonly weights: number[] = [];
  readonly #documents: number[] = [];
  readonly #lastOfTerm: number[] = [];

  add(term: number, document: number, weight: number): void {
    const last = this.#lastOfTerm[term];
    if (last !== undefined && this.#documents[last] === document) {
      this.weights[last] = (this.weights[last] as number) + weight;
      return;
    }
    this.#lastOfTerm[term] = this.terms.push(term) - 1;
    this.#documents.push(document);
    this.weights.push(weight);
  }

  /** A counting sort. */
  byTerm(termCount: number): Postings {
    const { terms } = this;
    const starts = new Int32Array(termCount + 1);
    for (const term of terms) (starts[term] as number)++;
    for (let term = 1; term <= termCount; term++) (starts[term] as number) += starts[term - 1] as number;
    const [documents, weights] = [new Int32Array(terms.length), new Float64Array(terms.length)];
    for (let at = terms.length - 1; at >= 0; at--) {
      const place = --(starts[terms[at] as number] as number);
      documents[place] = this.#documents[at] as number;
      weights[place] = this.weights[at] as number;
    }
    return { starts, documents, weights };
  }
}
