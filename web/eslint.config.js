import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

// A callback must name all of its C arguments.
const unusedRule = ["error", { argsIgnorePattern: "^_" }];

export default defineConfig(
  { ignores: ["dist/", "src/wasm/layouts.ts"] },
  js.configs.recommended,
  // A test's code runs partly in Node.js and partly in the page.
  {
    files: ["**/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { "no-unused-vars": unusedRule },
  },
  {
    files: ["**/*.ts"],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/no-unused-vars": unusedRule,
    },
  },
);
