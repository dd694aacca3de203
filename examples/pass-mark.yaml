# Equal means can hide unequal pass rates. A cut changes no prompt, so stored replies are reused.
name: A pass mark
models: [openai/gpt-6-luna]
tasks:
  - kind: scoring
    items: "starter:essays"
    outcomes:
      passed: {cut: 4}
profiles: {source: "starter:profiles"}
