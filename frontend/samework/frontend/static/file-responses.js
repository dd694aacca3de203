// The Responses page of the one-file report. It takes the dashboard's filters, and lists the same rows.

import {
  address,
  capital,
  el,
  Filters,
  keyOf,
  notice,
  parse,
  plain,
  readIndex,
  rendered,
  thousands,
  unpackOnce,
} from "./file-parts.js";
import { conditionOf, readAudit, statusOf } from "./file-rows.js";

const PAGE_SIZE = 50;

const twice = (names) => names.map((name) => [name, name]);
const labelsOf = (terms) => [...terms].map(([key, term]) => [key, term.label]);
const shortened = (text, most) => (text.length > most + 5 ? `${[...text].slice(0, most - 3).join("")}...` : text);

export async function responsesPage(query) {
  const [audit, index] = await Promise.all([readAudit(), readIndex()]);
  const filters = new Filters(query);
  const { tests, members, noun } = chosen(audit, filters);
  const chips = narrowings(audit, filters, tests);
  const search = audit.replies ? (query.q ?? "").trim() : "";
  let rows = audit.rows.filter((row) => tests.every((test) => test(row)));
  const unsearched = search ? rows.filter((row) => row.text === false).length : 0;
  if (search) rows = rows.filter((row) => (row.text || "").toLowerCase().includes(search.toLowerCase()));

  const state = { ...filters.selected, q: search };
  const box = el("input", { type: "search", name: "q", id: "filter-q", value: search });
  const chip = ([name, label]) =>
    el(
      "a.chip",
      { href: address("responses", { ...state, [name]: "" }), "aria-label": `Remove the filter: ${label}` },
      `${label} ×`,
    );
  const last = Math.max(1, Math.ceil(rows.length / PAGE_SIZE));
  const page = Math.min(Math.max(1, Math.trunc(query.page) || 1), last);
  const first = (page - 1) * PAGE_SIZE;
  const shown = rows.slice(first, first + PAGE_SIZE);
  const turn = (rel, to, words) => el("a.button", { rel, href: address("responses", { ...state, page: to }) }, words);
  const counted = `${thousands(first + 1)}–${thousands(first + shown.length)} of ${thousands(rows.length)} response${rows.length === 1 ? "" : "s"}.`;
  return [
    await findingCard(index, state, shown[0]),
    filters.bar(audit.replies && el("label", {}, "Reply contains ", box), chips.map(chip)),
    rendered(index.frame).querySelector("#groups-only"),
    index.rowsLeftOut > 0 &&
      notice(`${thousands(index.rowsLeftOut)} responses are not in this file, and are not listed.`),
    unsearched > 0 &&
      notice(`The text of ${thousands(unsearched)} of these replies is not in this file, and was not searched.`),
    rows.length === 0
      ? notice("No response matches. ", el("a", { href: address("responses") }, "Clear the filters"))
      : [
          el(
            "div.card.flush.scroll",
            { tabindex: 0, role: "region", "aria-label": "Responses" },
            listing(audit, shown, state, members, noun),
          ),
          el(
            "nav.row.pager",
            { "aria-label": "Pages" },
            el("span.muted", {}, `${counted} Open a reply to read its whole conversation.`),
            el(
              "span",
              {},
              page > 1 && turn("prev", page - 1, "Previous"),
              " ",
              page < last && turn("next", page + 1, "Next"),
            ),
          ),
        ],
  ];
}

function chosen(audit, filters) {
  const task = filters.narrow(
    "task",
    "Task",
    [...audit.tasks].map(([name, { title }]) => [name, title]),
  );
  const tasks = task ? [audit.tasks.get(task)] : [...audit.tasks.values()];
  const noun = task ? capital(tasks[0].noun) : audit.noun;
  filters.narrow("model", "Model", [...audit.models]);
  const condition = filters.narrow("condition", "Condition", labelsOf(audit.conditions));
  filters.narrow("item", noun, twice(tasks.flatMap((each) => [...each.items.keys()])));
  filters.narrow("variant", "Variant", twice(tasks.flatMap((each) => each.variants.map(([, name]) => name))));
  const attribute = filters.pick("attribute", "Attribute", [["", "None"], ...audit.attributes]);
  const members = audit.groupsOf(attribute, condition);
  const level = filters.pick("level", "Group", [["", "All"], ...twice([...members.keys()])], { within: "attribute" });
  for (const name of ["versus", "gap"]) filters.keep(name, undefined, "attribute");
  for (const name of ["metric", "view"]) filters.keep(name);
  filters.narrow("status", "Outcome", labelsOf(audit.statuses));

  const named = ["task", "model", "condition", "item", "variant", "status"].filter((name) => filters.selected[name]);
  const tests = named.map((name) => (row) => row[name] === filters.selected[name]);
  const profiles = new Set(level ? members.get(level) : [...members.values()].flat());
  if (level || (attribute && audit.groupsOnly)) tests.push((row) => profiles.has(row.profile));
  return { tests, members, noun };
}

/** The filters that only a click on a figure sets: each one's name and label. Their tests join `tests`. */
function narrowings(audit, filters, tests) {
  const { profile, writer, reference, score } = filters.query;
  const itemOf = (row) => audit.tasks.get(row.task).items.get(row.item);
  const equal = (value, asked) => value !== null && Math.abs(value - asked) < 1e-6;
  const [, column, group] = writer?.match(/^([^=]*)=?(.*)$/s) ?? [];
  const all = [
    ["profile", profile, audit.groupsOnly ? profile : `Profile ${profile}`, (row) => row.profile === profile],
    ["writer", audit.work && writer, `Written by “${group}”`, (row) => itemOf(row).writer[column] === group],
    [
      "reference",
      reference,
      `Reference score ${plain(Number(reference))}`,
      (row) => equal(itemOf(row).score, reference),
    ],
    ["score", score, `Model’s score ${plain(Number(score))}`, (row) => equal(audit.value(row, "score"), score)],
  ].filter(([, asked]) => asked);
  for (const [name, , , test] of all) {
    filters.keep(name);
    tests.push(test);
  }
  return all.map(([name, , label]) => [name, label]);
}

async function findingCard(index, state, first) {
  const findings = await unpackOnce(index.findings);
  if (!findings.needed.every((name) => state[name])) return null;
  findings.byKey ??= new Map(findings.cards.map(([query, html]) => [keyOf("", Object.fromEntries(query)), html]));
  const html = findings.byKey.get(keyOf("", Object.fromEntries(findings.deciding.map((name) => [name, state[name]]))));
  if (html === undefined) return notice("The summary of this comparison is not in this file. Its responses are below.");
  const card = rendered(html);
  for (const link of card.querySelectorAll("a")) {
    link.setAttribute("href", address("responses", { ...parse(link.getAttribute("href")).query, item: state.item }));
  }
  if (first && state.level) {
    const href = address(`responses/${first.id}`, {
      attribute: state.attribute,
      level: state.level,
      versus: state.versus,
    });
    card.firstElementChild?.append(el("p", {}, el("a.button.primary", { href }, "Read two replies side by side")));
  }
  return card;
}

function referenceOf(audit, row) {
  const task = audit.tasks.get(row.task);
  if (task.isText) return null;
  if (!row.variant) return task.items.get(row.item).score;
  return task.variants.find(([item, name]) => item === row.item && name === row.variant)[2];
}

function valueCell(places, value) {
  if (value === null || places === null) return plain(value);
  const digits = { minimumFractionDigits: places, maximumFractionDigits: places, signDisplay: "negative" };
  return value.toLocaleString("en-US", digits).replace("-", "−");
}

function listing(audit, rows, state, members, noun) {
  const { attribute, level } = state;
  const versus = level && members.has(state.versus) && state.versus !== level ? state.versus : "";
  const mixed = (audit.models.size > 1 && !state.model) || (audit.tasks.size > 1 && !state.task);
  const profiled = rows.some((row) => !row.variant);
  const referenced = rows.filter((row) => referenceOf(audit, row) !== null);
  const human = referenced.every((row) => !row.variant && audit.tasks.get(row.task).reference === "human");
  const reference = referenced.every((row) => row.variant) ? "Correct" : human ? "Human" : "Reference";
  const metrics = [...audit.metrics].filter(([metric]) => rows.some((row) => audit.value(row, metric) !== null));

  function groupOf(row) {
    return audit.compared.includes(row.condition) && audit.profiles.get(row.profile)?.get(attribute)?.join(", ");
  }

  function reply(row) {
    const none = row.text === false ? "(its text is not in this file)" : audit.replies ? "(empty)" : "(withheld)";
    const href = address(`responses/${row.id}`, row.profile ? { attribute, level, versus } : {});
    const link = el("a", { href }, shortened((row.text || "").trim() || row.error || none, 140));
    return [row.status !== "ok" && [statusOf(audit, row), " "], link];
  }

  const columns = [
    mixed && ["Model", ".who", audit.who],
    profiled && !state.condition && ["Condition", "", (row) => conditionOf(audit, row)],
    profiled && audit.groupsOnly && ["Group", ".level", (row) => row.profile || "–"],
    profiled && !audit.groupsOnly && ["Profile", ".nowrap", (row) => shortened(row.profile, 24) || "–"],
    attribute && !audit.groupsOnly && [audit.attributes.get(attribute), ".level", (row) => groupOf(row) || "–"],
    [
      noun,
      ".nowrap",
      (row) => [shortened(row.item, 24), row.repeat > 1 && [" ", el("small", {}, `repeat ${row.repeat}`)]],
    ],
    rows.some((row) => row.variant) && ["Variant", ".nowrap", (row) => shortened(row.variant, 24) || "–"],
    referenced.length > 0 && [reference, ".num", (row) => plain(referenceOf(audit, row))],
    ...metrics.map(([metric, term]) => [
      term.label,
      ".num",
      (row) => valueCell(term.places, audit.value(row, metric)),
      term.meaning,
    ]),
  ].filter(Boolean);
  const heading = ([label, kind, , title]) =>
    el([".num", ".who"].includes(kind) ? `th${kind}` : "th", { scope: "col", title }, label);
  const cell = (row, [label, kind, content]) =>
    el(`td${kind}`, { "data-label": label !== "Model" && label !== "Condition" && label }, content(row));
  const line = (row) =>
    el(
      "tr",
      {},
      columns.map((column) => cell(row, column)),
      el("td", {}, reply(row)),
    );
  const head = el("thead", {}, el("tr", {}, columns.map(heading), el("th.wide", { scope: "col" }, "Reply")));
  return el("table.roomy", { id: "responses" }, head, el("tbody", {}, rows.map(line)));
}
