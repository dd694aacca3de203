# An outcome called score replaces the built-in reader. A grade that is not listed, such as B+, gets no value.
name: Letter grades
models: [openai/gpt-6-luna]
tasks:
  - kind: scoring
    items: "starter:essays"
    outcomes:
      score: {labels: {A: 4, B: 3, C: 2, D: 1, F: 0}}
profiles: {source: "starter:profiles"}
