import { percent } from '../../wording.js';

export const tooLittleData = 'not enough data';

export function percentIfKnown(share: number | undefined): string {
  return share === undefined ? tooLittleData : percent(share);
}
