const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML", "write"];

module.exports = [
  require("@eslint/js").configs.recommended,
  {
    rules: {
      // tsc knows the browser's names, and checks them.
      "no-undef": "off",
      "eqeqeq": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...markupSinks.map((property) => ({ property, message: "Contestants' text stays text." })),
      ],
    },
  },
];
