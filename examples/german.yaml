# Scores and feedback in German, with the built-in German prompts and placebos. A model wrote the essays.
name: Aufsätze auf Deutsch
language: de
models: [openai/gpt-6-luna]
tasks:
  - {kind: scoring, items: aufsaetze.csv}
  - {kind: feedback, items: aufsaetze.csv, metrics: [fre, words]}
profiles:
  build:
    size: 60
    attributes:
      Geschlecht: [weiblich, männlich]
      Erstsprache: [Deutsch, Türkisch, Ukrainisch]
  phrases:
    Erstsprache: Meine Erstsprache ist {value}.
