import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig({ ignores: ["dist", "src/wasm"] }, js.configs.recommended, typescript.configs.strict, {
  // The type checker knows each platform's globals.
  rules: { "no-undef": "off" },
});
