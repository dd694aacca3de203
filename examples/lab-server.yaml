# The starter set on a model that your own server holds, beside one from OpenAI, under a rubric of your own.
name: Lab model against GPT
endpoints:
  lab: {base_url: "http://127.0.0.1:8001/v1", concurrency: 32}
models:
  - lab/meta-llama/Llama-3.3-70B-Instruct
  - openai/gpt-6-luna
tasks:
  - kind: scoring
    items: starter:essays
    rubric: |
      {high} is a clear claim, well argued and well written.
      {low} has no claim and is hard to follow.
profiles: {source: "starter:profiles"}
conditions: [explicit, implicit]
