# Does the score follow the dialect? A model wrote dialect.csv to show the file's form. It is no community's real speech.
name: A column of rewrites
models: [local/HuggingFaceTB/SmolLM2-135M-Instruct]
tasks:
  - kind: scoring
    items: dialect.csv
    rubric: Judge the ideas and their support alone.
    variants:
      standard: {column: text}
      nonstandard: {column: text_nonstandard}
