import { z } from 'zod';

/** Which run some results belong to, and which tests were due in it. */
export const runSettings = {
  'run-id': z.string().min(1).optional().meta({
    placeholder: 'ID',
    description:
      "The run that the results belong to. Results with one id form one build. By default, the workflow run's.",
  }),
  leg: z.string().optional().meta({
    placeholder: 'NAME',
    description: 'Tells apart parts of one run that run the same tests, such as on two systems.',
  }),
  attempt: z.int().min(1).optional().describe("Which attempt at the run this is. By default, the workflow run's."),
  'order-file': z.string().min(1).optional().describe('The order that `mode: rank` saved.'),
};
