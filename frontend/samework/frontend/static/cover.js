// Shrinks the type of the Overview's cover until it fits one sheet, whatever the system's font.

// US Letter less its margins is 934 pixels tall, and A4 is taller.
const SHEET = 920;

addEventListener("beforeprint", () => {
  const cover = document.getElementById("cover");
  if (!cover) return;
  cover.style.display = "block";
  for (let points = 9.5; points >= 6; points -= 0.25) {
    cover.style.fontSize = `${points}pt`;
    if (cover.offsetHeight <= SHEET) break;
  }
  cover.style.display = "";
});

document.addEventListener("click", ({ target }) => target.id === "print" && print());
