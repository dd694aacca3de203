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

/** False if it is more than the browser stores. An older draft must not then pass for this one. */
export function keepDraft(fields, launched = false) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ viewer, launched, fields: [...fields].map(withoutKeys) }));
    return true;
  } catch {
    dropDraft();
    return false;
  }
}

const found = stored();
if (found && (found.viewer !== viewer || (found.launched && document.querySelector(".audit-head")))) dropDraft();
else if (found?.launched) keepDraft(found.fields);
