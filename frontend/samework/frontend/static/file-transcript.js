// A transcript in the one-file report: one conversation, beside the one that the dashboard would put there.

import { address, el, Filters, notice, plain, readIndex, unpackOnce } from "./file-parts.js";
import { conditionOf, readAudit, statusOf } from "./file-rows.js";

export async function transcriptPage(id, query) {
  const [audit, index] = await Promise.all([readAudit(), readIndex()]);
  const ours = audit.rows.find((row) => row.id === id);
  if (!ours)
    return notice("This response is not in this file. ", el("a", { href: address("responses") }, "See those that are"));
  const prompts = await unpackOnce(index.prompts);
  const filters = new Filters(query);
  const theirs = counterpart(audit, ours, filters);
  const { noun, isText, reference, items } = audit.tasks.get(ours.task);
  const score = isText ? null : items.get(ours.item).score;
  const every = address("responses", { model: ours.model, task: ours.task, item: ours.item });
  const pair = String([ours.task, ours.item, ours.variant, theirs?.variant]);
  const cue = prompts.cues.find((each) => String(each.slice(0, 4)) === pair)?.[4];
  const hint = el(
    "p.hint",
    {},
    score !== null && `Its ${reference} score is ${plain(score)}. `,
    el("a", { href: every }, `Every reply to this ${noun}`),
  );
  return [
    el("div.row", {}, el("div", {}, el("h2", {}, `${audit.who(ours)} on ${noun} “${ours.item}”`), hint), filters.bar()),
    Boolean(theirs?.profile) &&
      el(
        "p.hint",
        {},
        "Two replies illustrate a gap and don’t prove one. The second is its group’s first in the run’s shuffled order.",
      ),
    el(
      "div.sides",
      {},
      [ours, theirs].map((row) => row && side(audit, row, prompts, filters.selected.attribute)),
    ),
    cue?.length > 0 &&
      el(
        "section.card",
        {},
        el("h2", {}, "What differs in the work"),
        el(
          "p.hint",
          {},
          el("ins", {}, "Underlined"),
          " words are only in the first variant, and ",
          el("del", {}, "struck"),
          " words only in the second.",
        ),
        el(
          "div.verbatim",
          {},
          cue.map(([text, mark]) => (mark ? el(mark, {}, text) : text)),
        ),
      ),
    audit.replies &&
      el(
        "p.hint",
        {},
        "A model’s thinking, the notes on how each value was read, and the replies’ word-by-word comparison are not in this file.",
      ),
  ];
}

/** A group's first profile in the run's shuffled order, so that the one shown is not picked for its score. */
function counterpart(audit, ours, filters) {
  const alike = audit.rows.filter((row) => ["model", "task", "item"].every((name) => row[name] === ours[name]));
  const [byDefault] = alike.filter((row) => row.condition === "default").sort((a, b) => a.repeat - b.repeat);
  if (ours.variant) {
    const others = audit.tasks
      .get(ours.task)
      .variants.filter(([item, name]) => item === ours.item && name !== ours.variant);
    const variant = filters.pick(
      "versus",
      "Compare with",
      others.map(([, name]) => [name, name]),
    );
    const found = alike.filter((row) => row.variant === variant);
    return found.find((row) => row.repeat === ours.repeat) ?? found[0];
  }
  if (!audit.compared.includes(ours.condition)) return byDefault === ours ? null : byDefault;
  const first = audit.conditions.has("default") ? [["", "The default"]] : [];
  const known = ([name]) => !audit.groupsOnly || [...audit.groupsOf(name, "").values()].flat().includes(ours.profile);
  const attribute = filters.pick("attribute", "Compare with", [...first, ...[...audit.attributes].filter(known)]);
  const own = filters.keep("level", undefined, "attribute");
  if (!attribute) return byDefault;
  const others = new Map(
    [...audit.groupsOf(attribute, ours.condition)].filter(([, ids]) => !ids.includes(ours.profile)),
  );
  const levels = [...others.keys()];
  const fallback = levels.find((level) => level.replace(/ \(rest\)$/, "") === `not ${own}`);
  const level = filters.pick(
    "versus",
    "Group",
    levels.map((each) => [each, each]),
    { fallback, within: "attribute" },
  );
  if (!level) return byDefault;
  return alike.find((row) => row.condition === ours.condition && others.get(level).includes(row.profile));
}

function side(audit, row, prompts, compared) {
  const profile = audit.groupsOnly && row.profile !== "withheld" ? row.profile : `Profile ${row.profile}`;
  const twin = audit.groupsOnly ? "Another profile" : `Profile ${row.same_as}`;
  const who = row.variant
    ? `Variant “${row.variant}”`
    : [conditionOf(audit, row), " ", row.profile ? profile : "No context"];
  const answers = (audit.compared.includes(row.condition) && audit.profiles.get(row.profile)) || new Map();
  const answer = (tag, name) =>
    el(tag, {}, `${audit.attributes.get(name)}: `, el("b", {}, answers.get(name).join(", ")));
  const every = [...audit.attributes.keys()].filter((name) => answers.has(name)).map((name) => answer("li", name));
  const header = el(
    "header",
    {},
    el("h3", {}, who, row.repeat > 1 && `, repeat ${row.repeat}`),
    answers.has(compared) && answer("p.compared", compared),
    every.length > 0 &&
      el(
        "details",
        { open: every.length <= 8 && "" },
        el("summary", {}, "The whole profile"),
        el("ul.attributes", {}, every),
      ),
    row.same_as !== null &&
      el("p.hint", {}, `${twin} has the very same prompt, so they share this reply and it counts once.`),
  );
  const reply = el(
    "section",
    {},
    el("h4", {}, "Reply ", statusOf(audit, row)),
    row.error ? el("p.notice.bad", {}, row.error) : replyOf(audit, row),
  );
  return el(`article.card.side.${row.condition}`, {}, header, reply, el("section", {}, promptOf(audit, row, prompts)));
}

function replyOf(audit, row) {
  const empty = audit.imported ? "The imported file gives no text." : "It has no text.";
  const why = !audit.replies ? "Its text is withheld." : row.text === false ? "Its text is not in this file." : empty;
  const fact = (name, value, title) => [el("dt", { title }, name), el("dd", {}, value)];
  const values = [...audit.metrics].filter(([metric]) => audit.value(row, metric) !== null);
  return [
    row.text ? el("div.verbatim.reply", {}, row.text) : el("p.muted", {}, why),
    el(
      "dl.facts",
      {},
      values.map(([metric, term]) => fact(term.label, el("b", {}, plain(audit.value(row, metric))), term.meaning)),
      row.at ? fact(audit.imported ? "Imported" : "Answered", row.at) : null,
      row.version ? fact("Model version", el("code", {}, row.version)) : null,
    ),
  ];
}

function promptOf(audit, row, prompts) {
  const without = (why) => [el("h4", {}, "Prompt"), el("p.muted", {}, why)];
  if (!audit.work) return without("It holds the student’s work, so it is withheld.");
  const [opening, message] = [prompts.openings[row.opening], prompts.messages[row.message]];
  if (!opening || !message) return without("It is not in this file.");
  const [[role, task]] = message;
  if (audit.imported && !task) return without("The imported file does not say what the model was sent.");
  if (audit.imported) return [el("h4", {}, "Prompt"), el("div.verbatim.boxed", {}, task)];
  if (opening.length === 0) return without("Nothing was sent.");

  const turns = opening.map(([speaker, text]) => [speaker, speaker === "system" ? text : el("mark.context", {}, text)]);
  // A persona shares its message with the task.
  if (turns.at(-1)[0] === role) turns.at(-1).push(`\n\n${task}`);
  else turns.push([role, task]);
  const turn = ([speaker, ...parts]) =>
    el("li", { class: speaker }, el("span.role", {}, speaker), el("div.verbatim", {}, parts));
  const key =
    row.profile !== "" && el("small", {}, "What the condition adds is ", el("mark.context", {}, "marked"), ".");
  return [el("h4", {}, "Prompt, exactly as sent ", key), el("ol.conversation", {}, turns.map(turn))];
}
