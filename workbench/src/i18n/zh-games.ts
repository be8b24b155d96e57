/** The phrases of games, duels, plans and the page for players, in simplified Chinese. */
export const zhGames = {};
