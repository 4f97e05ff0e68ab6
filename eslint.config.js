import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["third_party/", "runs/", "bin/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
];
