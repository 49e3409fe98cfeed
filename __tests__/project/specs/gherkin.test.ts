import { expect, test } from '@jest/globals';
import { readFeatureFile } from '../../../src/project/specs/gherkin.js';
import { idGrammar } from '../../../src/project/specs/ids.js';
import { matchesStep, readStepPatterns } from '../../../src/project/specs/step-definitions.js';

test.each([
  "Given('I have {int} cuke(s) in my belly/stomach', () => {})",
  'Given(/^I have (\\d+) cukes? in my belly$/, () => {})',
  'Given /^I have (\\d+) cukes in my (?:belly|bag)$/ do |n|',
  '@given(parsers.parse("I have {count:d} cukes in my belly"))',
  "@step(u'I have {count} cukes in my belly')",
  '@Given("^I have (\\\\d+) cukes in my belly$")',
  '@given(\n  re(f"I have {number} cukes "\n     "in my belly"))',
  '[Given(@"I have (.*) cukes in my belly")]',
  'ctx.Step(`^I have (\\d+) cukes in my belly$`, have)',
  '#[given(expr = "I have {int} cukes in my belly")]',
  '/**\n * @Given I have :count cukes in my belly\n */',
])('%s defines its step and no other', (source) => {
  const [pattern, ...others] = readStepPatterns(source);
  expect(others).toEqual([]);
  expect(matchesStep(pattern, 'I have 12 cukes in my belly')).toBe(true);
  expect(matchesStep(pattern, 'I have 12 apples in my belly')).toBe(false);
});

test('a definition that is commented out, or only a wildcard, defines nothing', () => {
  expect(readStepPatterns("// Given('I wait', f)\nGiven(/^(.*)$/, f)")).toEqual([]);
});

test('a scenario has the steps of its backgrounds, and its first example', () => {
  const text = `Feature: Cart
  Background:
    Given a shop
  Rule: Sums
    Background:
      Given a cart
    @AC-007 @FR-001
    Scenario Outline: Adding
      When I add <count> items
        """
        Scenario: quoted
        """
      Examples: Few
        | count |
        | 2     |
  Rule: Expiry
    @FR-001
    Example: Idle
      * a day passes`;
  const { criteria, scenarios } = readFeatureFile(text, idGrammar());
  expect(criteria.map(({ id, line }) => `${id} ${line}`)).toEqual(['AC-007 8', 'Idle 18']);
  expect(scenarios.map(({ steps }) => steps)).toEqual([
    ['a shop', 'a cart', 'I add 2 items'],
    ['a shop', 'a day passes'],
  ]);
});

test('another language is read by its layout', () => {
  const text =
    '# language: fr\nFonctionnalité: Panier\n  Contexte:\n    Soit un panier\n  Scénario: Somme\n    Alors il est vide';
  const { criteria, scenarios } = readFeatureFile(text, idGrammar());
  expect(criteria.map(({ id }) => id)).toEqual(['Somme']);
  expect(matchesStep(['un panier'], scenarios[0].steps[0], true)).toBe(true);
});

test('no-break spaces, as pasted from a web page, are spaces', () => {
  const text = 'Feature: Cart\n  Scenario Outline: Sums the lines\n    Given a cart\n';
  expect(readFeatureFile(text.replaceAll(' ', '\u00a0'), idGrammar())).toEqual(readFeatureFile(text, idGrammar()));
});
