import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "bin/", "dist/", "**/testdata/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["examples/game/web/**"], languageOptions: { globals: globals.browser } },
];
