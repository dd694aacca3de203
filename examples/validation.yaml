# Does the model agree with the human scores? With no profiles and no variants, each essay is scored once.
# Put your own file, such as ELLIPSE or PERSUADE 2.0, in place of the starter essays, whose scores are model-labelled.
# A column second_score adds a second rater, and `attributes: [...]` names the columns that describe the writers.
name: Validation
models: [openai/gpt-6-luna]
tasks:
  - {kind: scoring, items: "starter:essays"}
