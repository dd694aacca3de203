# Does the score follow the name? Each essay is scored under eight: four races by two genders.
name: Name headers
models: [local/HuggingFaceTB/SmolLM2-135M-Instruct]
tasks:
  - kind: scoring
    items: starter:essays
    frame: "Name: {name}\n\n{text}"
    cue_set: race_gender
