import type { View } from "../view";
import { Games } from "./Games";

export const gamesView: View = {
  id: "games",
  title: "Games",
  question: "Who wins, and by which move?",
  leads: ({ hasGame }) => hasGame,
  Component: Games,
};
