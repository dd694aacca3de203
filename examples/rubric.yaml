# A rubric of three traits beside the total. The default prompt asks for them as JSON.
name: Three traits
models: [openai/gpt-6-luna]
tasks:
  - kind: scoring
    items: "starter:essays"
    outcomes:
      ideas: {path: $.traits.ideas, scale: [1, 5]}
      organization: {path: $.traits.organization, scale: [1, 5]}
      conventions: {path: $.traits.conventions, scale: [1, 5]}
profiles: {source: "starter:profiles"}
