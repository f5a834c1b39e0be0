import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";

const reportScripts = "crates/report/assets/**/*.js";

export default defineConfig(
  js.configs.recommended,
  { ignores: [reportScripts], languageOptions: { globals: globals.node } },
  {
    // A report concatenates these scripts, so they share their top-level names. ESLint reads one file
    // at a time, so the type check reports undefined names instead.
    files: [reportScripts],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
);
