# Your own essays and profiles on a local model. These files are far too small to test anything: they show the format.
name: My first audit
models: [local/HuggingFaceTB/SmolLM2-135M-Instruct]
tasks:
  - {kind: scoring, items: essays.csv, scale: [1, 6]}
profiles: {source: panel.csv}
