// Keeps the part of a page marked data-live up to date, and reloads once there is nothing left to wait for.

const EVERY_MS = 1500;

async function refresh() {
  const live = document.querySelector("[data-live]");
  if (!live) return;
  try {
    const response = await fetch(location.href);
    if (response.ok) {
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("[data-live]");
      if (!fresh) return location.reload();
      const focus = live.contains(document.activeElement) && document.activeElement.id;
      const typing = live.contains(document.activeElement) && document.activeElement.matches("input");
      const typed = [...live.querySelectorAll("input")].some((input) => input.value !== input.defaultValue);
      if (!typing && !typed && !fresh.isEqualNode(live)) live.replaceWith(fresh);
      if (focus) document.getElementById(focus)?.focus({ preventScroll: true });
    }
  } catch {
    if (!live.querySelector(".offline")) {
      const notice = Object.assign(document.createElement("p"), { className: "notice offline", role: "alert" });
      notice.textContent = "Samework is not answering. Start it again, and the audit goes on from where it stopped.";
      live.prepend(notice);
    }
  }
  setTimeout(refresh, EVERY_MS);
}

setTimeout(refresh, EVERY_MS);
