/** Whether a figure is the score of a duel or a plan, which belongs to no table. */
export const isScore = (figure: string) => /^\s*score\b/.test(figure);
