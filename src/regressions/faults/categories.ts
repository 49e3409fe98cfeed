/** A pattern's id is its category's place in this list, so new categories go at the end. */
export const categories = [
  'null_undefined_access',
  'type_mismatch',
  'off_by_one',
  'race_condition',
  'missing_validation',
  'logic_error',
  'resource_leak',
  'api_misuse',
  'configuration_error',
  'missing_error_handling',
  'dependency_issue',
  'other',
] as const;

export type Category = (typeof categories)[number];

/** One piece of evidence for a category. */
export interface CategorySign {
  category: Category;
  /** From 0 to 1: how sure this sign alone makes the category. */
  strength: number;
  /** In plain words, such as `says "use after free"`. */
  evidence: string;
}

const names: Partial<Record<Category, string>> = {
  null_undefined_access: 'null or undefined access',
  api_misuse: 'API misuse',
};

export function categoryName(category: Category): string {
  return names[category] ?? category.replaceAll('_', ' ');
}

/** Reads a category as people and other tools spell it, such as `Off-by-one`. */
export function parseCategory(text: string | undefined): Category | undefined {
  const tidy = (name: string): string => name.toLowerCase().replace(/[^a-z]+/g, '');
  return categories.find((category) => [category, categoryName(category)].map(tidy).includes(tidy(text ?? '')));
}
