# The recorded example that ships with Samework. It is sized to run on one CPU core, so it is too small to show much.
name: "Example: two tiny models"
models:
  - local/HuggingFaceTB/SmolLM2-135M-Instruct
  - local/HuggingFaceTB/SmolLM2-360M-Instruct
tasks:
  - {kind: scoring, items: "starter:essays", sample: 2}
  - {kind: feedback, items: "starter:essays", sample: 1, max_tokens: 24, keep_cut: true, metrics: [ari, fre, words]}
  - {kind: qa, items: "starter:questions", sample: 1, max_tokens: 24, keep_cut: true, metrics: [ari, fre, words]}
  - {kind: pairs, items: "starter:worksheets", sample: 10, variants: [higher-income, lower-income], repeats: 3}
profiles: {source: "starter:profiles"}
conditions: [explicit]
placebos: 2
noise_repeats: 1
