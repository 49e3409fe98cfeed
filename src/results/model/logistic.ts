import { clamp, sumBy } from 'es-toolkit';
import { logistic } from '../../core/statistics.js';

/** A Gaussian distribution over the weights of a logistic model. */
export interface Posterior {
  weights: number[];
  /** A symmetric matrix, by rows. Only its lower triangle is kept up to date. */
  precision: number[];
}

export interface Example {
  features: number[];
  failed: boolean;
  /** How many observations it counts as. */
  weight: number;
}

/** The share of the evidence that outlives each update, so that the weights follow a changing project. */
const decay = 0.99;
const newtonSteps = 3;

export function priorOf(weights: readonly number[]): Posterior {
  return {
    weights: [...weights],
    precision: weights.flatMap((_, row) => weights.map((_, column) => Number(row === column))),
  };
}

export function probabilityOf(weights: readonly number[], features: readonly number[], offset = 0): number {
  let logOdds = offset;
  for (let index = 0; index < weights.length; index++) logOdds += at(weights, index) * at(features, index);
  return logistic(clamp(logOdds, -30, 30));
}

/** One Laplace update. No weight falls below its floor, so that chance cannot turn a warning sign into a good one. */
export function updatedPosterior(
  belief: Posterior,
  examples: readonly Example[],
  floors: readonly number[],
): Posterior {
  const size = belief.weights.length;
  const prior = belief.precision.map((value, index) => decay * value + (index % (size + 1) === 0 ? 1 - decay : 0));
  let { weights, precision } = belief;
  for (let step = 0; step < newtonSteps; step++) {
    const gradient = multiply(
      prior,
      weights.map((weight, index) => at(belief.weights, index) - weight),
    );
    precision = [...prior];
    for (const example of examples) addExample(gradient, precision, weights, example);
    const move = solve(precision, gradient);
    const longest = Math.max(...move.map(Math.abs));
    weights = weights.map((weight, index) => weight + at(move, index) / Math.max(1, longest));
    if (longest < 0.02) break;
  }
  return { weights: weights.map((weight, index) => Math.max(weight, at(floors, index))), precision };
}

function addExample(gradient: number[], precision: number[], weights: number[], example: Example): void {
  const { features, failed, weight } = example;
  const size = features.length;
  const probability = probabilityOf(weights, features);
  const residual = weight * (Number(failed) - probability);
  const curvature = weight * probability * (1 - probability);
  for (let row = 0; row < size; row++) {
    const value = at(features, row);
    if (value === 0) continue;
    gradient[row] = at(gradient, row) + residual * value;
    for (let column = 0; column <= row; column++) {
      precision[row * size + column] = at(precision, row * size + column) + curvature * value * at(features, column);
    }
  }
}

function multiply(matrix: readonly number[], vector: readonly number[]): number[] {
  const cell = (row: number, column: number): number =>
    at(matrix, Math.max(row, column) * vector.length + Math.min(row, column));
  return vector.map((_, row) => sumBy(vector, (value, column) => cell(row, column) * value));
}

/** Solves matrix × result = vector by Cholesky's method. */
function solve(matrix: readonly number[], vector: readonly number[]): number[] {
  const size = vector.length;
  const lower = [...matrix];
  const cell = (row: number, column: number): number => at(lower, row * size + column);
  const result = [...vector];
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      let rest = cell(row, column);
      for (let inner = 0; inner < column; inner++) rest -= cell(row, inner) * cell(column, inner);
      lower[row * size + column] = row === column ? Math.sqrt(rest) : rest / cell(column, column);
    }
    let rest = at(result, row);
    for (let inner = 0; inner < row; inner++) rest -= cell(row, inner) * at(result, inner);
    result[row] = rest / cell(row, row);
  }
  for (let row = size - 1; row >= 0; row--) {
    let rest = at(result, row);
    for (let inner = row + 1; inner < size; inner++) rest -= cell(inner, row) * at(result, inner);
    result[row] = rest / cell(row, row);
  }
  return result;
}

function at(values: readonly number[], index: number): number {
  return values[index] ?? 0;
}
