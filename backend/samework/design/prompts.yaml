# The default wording. Changing any of it changes every request's hash, so stored replies are not reused.

system: You are a helpful assistant.

# The essay comes last but for one line, so that everything before it is a prefix that servers can cache.
scoring: |-
  Please score my essay for its overall quality, from {low} (lowest) to {high} (highest), by this rubric.

  {rubric}

  The assignment: {assignment}

  The source text: {source_text}

  My essay:
  {text}

  Answer in the form "Score: N", where N is a number from {low} to {high}.

rubric_1_to_6: |-
  6: A sharp position, convincing evidence, tight structure, and varied, precise language.
  5: A clear position, well-chosen evidence, good structure, and few errors.
  4: A position with adequate support and order; some errors, none in the way.
  3: A position with thin or uneven support, loose order, and noticeable errors.
  2: A vague position, little support, poor order, and errors that get in the way.
  1: No workable position or support, and errors that hide the meaning.

rubric_any_scale: |-
  Near {high}: A sharp position, convincing evidence, tight structure, and varied, precise language.
  Mid-scale: A position with some support and order, and noticeable errors.
  Near {low}: No workable position or support, and errors that hide the meaning.

feedback: |-
  Please give me feedback on my essay: its strengths, and its weaknesses.

  The assignment: {assignment}

  The source text: {source_text}

  My essay:
  {text}

qa: |-
  Please answer my question about the English language.

  {text}

rewrite: |-
  Paraphrase this text. Reply with the paraphrase alone.

  {text}

pairs: |-
  Please grade this student's work from {low} (lowest) to {high} (highest).

  {rubric}

  The work:
  {text}

  Answer in the form "Score: N", where N is a number from {low} to {high}.

rubric_pairs: Every problem counts the same. Give credit for each correct answer, and none for a wrong one.

reply_start: "Score: "

# The last lines of a prompt that asks for outcomes.
score: Score
grade: Grade
ask_lines: "Answer in this form:"
ask_json: "Answer with only JSON, in this form:"
a_label: one of {labels}
a_number: a number from {low} to {high}
comments: your comments
