// The page's one script. It reads and writes text, never markup, and the page reads without it.
import { createHash } from "node:crypto";

export const SEARCH = String.raw`
const box = document.querySelector("#search");
const status = document.querySelector("#matches");
const list = document.querySelector(".ranking");
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const rows = [...list.tBodies[0].rows].map((row) => [row, plain(row.cells[1].textContent)]);
const MOST = 100;
box.parentNode.hidden = false;
box.addEventListener("input", () => {
  const words = plain(box.value).split(/[\s,]+/).filter(Boolean);
  let found = 0;
  for (const [row, name] of rows) {
    const isMatch = words.every((word) => name.includes(word));
    row.classList.toggle("match", isMatch && ++found <= MOST);
  }
  list.parentNode.classList.toggle("searched", words.length > 0);
  const more = found > MOST ? ", of which the first " + MOST + " are shown" : "";
  status.textContent = words.length > 0 ? found.toLocaleString("en") + " found" + more : "";
});
`;

/** For the content security policy, which then allows no other script. */
export const SEARCH_HASH = `sha256-${createHash("sha256").update(SEARCH).digest("base64")}`;
