# A release gate for a grader of your own: samework run examples/pipeline.yaml --fail-on differs
models: ["python/grader.py:grade"]
tasks:
  - kind: scoring
    items: starter:essays
    sample: 10
    outcomes:
      vocabulary: {path: "$.traits.vocabulary", scale: [1, 5]}
profiles:
  build:
    size: 40
    attributes: [gender, family_income, {first_language: [English, Spanish]}]
conditions: [explicit]
placebos: 0
