import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const MARKUP = "/^(dangerouslySetInnerHTML|innerHTML|outerHTML|insertAdjacentHTML)$/";

export default defineConfig({ ignores: ["dist", "test-results"] }, js.configs.recommended, {
  files: ["**/*.ts", "**/*.tsx"],
  extends: [typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  plugins: { "react-hooks": hooks },
  rules: {
    "react-hooks/rules-of-hooks": "error",
    "no-restricted-syntax": [
      "error",
      {
        selector: `:matches(Identifier, JSXIdentifier)[name=${MARKUP}]`,
        message: "Names come from other people's files, so nothing is written as markup.",
      },
    ],
  },
});
