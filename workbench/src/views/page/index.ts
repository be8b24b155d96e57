import type { View } from "../view";
import { Page } from "./Page";

export const pageView: View = {
  id: "page",
  title: "For players",
  question: "What do players read?",
  fits: ({ tables }) => tables.length > 0,
  Component: Page,
};
