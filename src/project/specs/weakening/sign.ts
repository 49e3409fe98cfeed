/** What shows that a new wording asks for less than the old one. */
export interface WeakerWording {
  kind: 'modal' | 'number' | 'exception' | 'clause';
  /** The words of the old wording that show it. Empty where words were only added. */
  was: string;
  /** The words of the new wording that show it. Empty for a dropped clause. */
  now: string;
  /** The words can be read only one way, and little else changed. */
  isSure: boolean;
}
