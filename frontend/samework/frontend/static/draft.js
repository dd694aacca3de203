// The draft of New audit. It may hold pupils' work, so it stays in this tab's session storage, and for one viewer.
// Every page of the dashboard runs this, and drops a draft that is another's or that has become an audit.

const KEY = "samework-draft";
const { viewer } = document.querySelector(".masthead").dataset;
// No field asks for a key, but one may be pasted: under a name in YAML or JSON, or anywhere in a well-known shape.
const STRUCTURED = ["yaml", "parameters"];
const NAMED_KEY =
  /((?:^|[{,])[ \t]*["']?(?:[\w-]*(?:api|access|auth|secret|subscription)[_-]?(?:key|token)|authorization|password)["']?[ \t]*:\s*)(?:"[^"\n]*"|'[^'\n]*'|[^,}\n]*)/gim;
const BARE_KEY = /\b(?:sk-|hf_|gsk_|AIza)[\w-]{16,}|(?<=\bBearer )[\w.~+/=-]{16,}|(?<=:\/\/)[^\s/@]+@/g;

function withoutKeys([name, value]) {
  return [name, (STRUCTURED.includes(name) ? value.replace(NAMED_KEY, '$1""') : value).replace(BARE_KEY, "")];
}

const stored = () => JSON.parse(sessionStorage.getItem(KEY));
export const draftFields = () => stored()?.fields;
export const dropDraft = () => sessionStorage.removeItem(KEY);

function store(draft) {
  sessionStorage.setItem(KEY, JSON.stringify(draft));
}

let lacksKeys = false;

/** What to tell the user. Where it is more than the browser stores, an older draft must not pass for this one. */
export function keepDraft(typed, launched = false) {
  const whole = [...typed];
  const fields = whole.map(withoutKeys);
  lacksKeys ||= fields.some(([, value], at) => value !== whole[at][1]);
  try {
    store({ viewer, launched, lacksKeys, fields });
    return `A draft, kept in this tab${lacksKeys ? " without what looked like a key" : ""}.`;
  } catch {
    dropDraft();
    return "Too large to keep as a draft.";
  }
}

const found = stored();
// A page with no viewer is the sign-in that follows a lapsed one, and the same person may well come back.
const isAnothers = viewer && found?.viewer !== viewer;
if (isAnothers || (found?.launched && document.querySelector(".audit-head"))) dropDraft();
else if (found?.launched) store({ ...found, launched: false });
if (document.querySelector("#launch[data-posted]")) lacksKeys = Boolean(stored()?.lacksKeys);
document.querySelector("form[action='/sign-out']")?.addEventListener("submit", dropDraft);
